#pragma once

#include "driver/results/output_folder.hpp"
#include "driver/study/setting.hpp"

// work/study.json: what a study needs in order to go on elsewhere, where there may be no compilers
// and no sources. It names files by their place in the work folder, so the folder can be moved.
// Only the release that wrote it reads it.
namespace fpmatrix::study {

fs::path saved_study_file(const fs::path& output);
/// Throws Error if the folder has none, or one of another release.
Json load_saved_study(const fs::path& output);

/// The path of a file that a saved study names. Throws Error if it is not there.
fs::path saved_file(const fs::path& work, const std::string& name);

/// The compilers and the plan as they were saved, and the machine that is to run them.
void restore_setting(const Request& request, Setting& setting);

/// Holds the output folder, and brings a resumed study's files into it.
class Workplace {
 public:
  explicit Workplace(const Request& request);

 private:
  results::StudyFolder folder_;
};

/// Whether the study may have to go on later, and so is saved.
bool is_to_be_saved(const Request& request);

/// The digest of each file's content, by its path.
using SourceDigests = std::map<std::string, std::string>;

/// Adds the setting to `work`, the part that kernels or a program need, and writes the file.
/// Its lists are joined when shards are merged.
void save_study(const Request& request, const Setting& setting, const SourceDigests& sources,
                Json work);

/// The shard's variants: its share, and each compiler's defaults, which may be baselines.
std::vector<plan::Configuration> share_of(const std::vector<plan::Configuration>& plan,
                                          const Shard& shard);

/// Notes in the document whether it is a shard or a merge, and how to finish pending findings.
void add_provenance(Json& document, const Request& request, const Setting& setting);

}  // namespace fpmatrix::study
