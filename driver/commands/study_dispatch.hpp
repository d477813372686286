#pragma once

#include "driver/commands/study_options.hpp"

namespace fpmatrix::commands {

/// Studies kernels or a program, as the inputs are. Null if the study was only listed or built.
Json carry_out(StudyOptions& options, const Context& context);

/// Works out the study that the shards are parts of, and saves it in `output`.
Json merge_shards(study::Gathered shards, const fs::path& output, Context context);

}  // namespace fpmatrix::commands
