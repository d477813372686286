#pragma once

#include "driver/commands/study_options.hpp"

namespace fpmatrix::commands {

/// Runs a study of kernels or of a program, depending on the inputs. Returns the results, or null
/// with --list or --build-only.
Json dispatch_study(StudyOptions& options, const Context& context);

/// Merges the shards into one study, saves it in `output`, and returns its results.
Json merge_shards(study::Gathered shards, const fs::path& output, Context context);

}  // namespace fpmatrix::commands
