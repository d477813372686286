#pragma once

#include "driver/study/setup.hpp"

// Reads and writes work/study.json, which lets a study resume on a machine that may have no
// compilers or sources. It names files relative to the work folder, so the folder can be moved.
// Later releases must be able to read it too.
namespace fpmatrix::study {

fs::path saved_study_file(const fs::path& output);
/// Throws Error if the folder has no saved study, or one in the format of a later release.
Json load_saved_study(const fs::path& output);

/// Returns whether the study must be saved, because it may be resumed or merged later.
bool is_to_be_saved(const StudyRequest& request);

/// The digest of each file's content, by its path.
using SourceDigests = std::map<std::string, std::string>;

/// Writes the request, the setup and `work` to the file. `work` is the subject's own data, and its
/// lists are concatenated when shards are merged.
void save_study(const StudyRequest& request, const StudySetup& setup, const SourceDigests& sources,
                Json work);

}  // namespace fpmatrix::study
