#pragma once

#include <gtest/gtest.h>

#include "driver/code/reader.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"
#include "tests/unit/x86_only.hpp"

namespace fpmatrix::code {

/// A test program that was built on another machine is run from the root of the repository.
inline fs::path programs_folder() {
  const fs::path relative = "tests/unit/code/programs";
  return fs::exists(FPMATRIX_SOURCE_DIR / relative) ? FPMATRIX_SOURCE_DIR / relative
                                                    : fs::absolute(relative);
}

inline std::string output_of(const Strings& words, const fs::path& folder) {
  const Finished finished = run_process({words, folder});
  if (!finished.ok())
    throw Error("{}: {}\n{}", shell_join(words), finished.describe(), finished.err);
  return finished.out;
}

inline Listing listing_of(View view, const fs::path& file) {
  const std::string text =
      view == View::ptx ? read_file(file) : output_of(*disassembly_command(view, file), {});
  return parse_listing(view, compact_listing(view, text));
}

/// Whether the compiler is installed, and can link a program with these flags.
inline bool can_build(const std::string& command) {
  Strings words = shell_split(command);
  if (!find_program(words[0])) return false;
  const ScratchFolder scratch;
  write_file(scratch.path() / "main.cpp", "int main() {}\n");
  words.emplace_back("main.cpp");
  return run_process({words, scratch.path()}).ok();
}

/// `command` is a compiler with its flags, "-c" among them unless the source is a program.
inline Listing compile(const std::string& command, const std::string& source,
                       const std::string& name = "source.cpp") {
  const ScratchFolder scratch;
  write_file(scratch.path() / name, source);
  output_of(shell_split(command + " -g1 -gdwarf-4 -o built " + name), scratch.path());
  return listing_of(View::x86, scratch.path() / "built");
}

template <class Predicate>
Instructions those(Instructions code, Predicate wanted) {
  std::erase_if(code, [&](const Instruction& instruction) { return !wanted(instruction); });
  return code;
}

inline Instructions of_kind(const Instructions& code, Operation operation) {
  return those(code,
               [&](const Instruction& instruction) { return instruction.operation == operation; });
}

inline std::vector<int> line_numbers(const Instruction& instruction) {
  std::vector<int> numbers;
  for (const SourceLine& source : instruction.lines) numbers.push_back(source.line);
  return numbers;
}

}  // namespace fpmatrix::code
