#pragma once

#include "driver/study/setup.hpp"

// work/study.json: what a study needs in order to go on elsewhere, where there may be no compilers
// and no sources. It names files by their place in the work folder, so the folder can be moved.
// Only the release that wrote it reads it.
namespace fpmatrix::study {

fs::path saved_study_file(const fs::path& output);
/// Throws Error if the folder has none, or one of another release.
Json load_saved_study(const fs::path& output);

/// Whether the study may have to go on later, and so is saved.
bool is_to_be_saved(const StudyRequest& request);

/// The digest of each file's content, by its path.
using SourceDigests = std::map<std::string, std::string>;

/// Adds the setting to `work`, the part that kernels or a program need, and writes the file.
/// Its lists are joined when shards are merged.
void save_study(const StudyRequest& request, const StudySetup& setup, const SourceDigests& sources,
                Json work);

}  // namespace fpmatrix::study
