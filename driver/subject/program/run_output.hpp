#pragma once

#include "driver/subject/program/run.hpp"
#include "driver/subject/program/run_folder.hpp"
#include "support/process.hpp"

namespace fpmatrix::program {

inline constexpr std::size_t output_limit = 32 << 20;

/// Returns whether the text is the size and digest that stand for a file that is compared as bytes.
bool is_digest_of_bytes(std::string_view text);

/// Collects all that a run produced: its ending, stdout, stderr and the files that it wrote.
/// `process_ids` are those of the program, which are left out of the files' names.
Run collect_output(Finished finished, const Program& program, const RunFolder& folder,
                   const Strings& process_ids);

}  // namespace fpmatrix::program
