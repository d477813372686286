#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/probe/compiler.hpp"
#include "driver/support/files.hpp"
#include "driver/support/text.hpp"

namespace fpmatrix::program {

enum class Language { c, cxx, cuda, fortran };

/// By its extension, as a compiler would take it. Nothing for an object, a library or a header.
std::optional<Language> language_of(const fs::path& file);

/// A user's program, and how to run it. Paths are as typed: absolute, or relative to `folder`.
struct Program {
  fs::path folder;  ///< Where the user stands. It is never written to.
  std::vector<fs::path> sources;
  Strings compile_flags;  ///< -I and -D.
  Strings link_inputs;    ///< Objects, libraries, -L and -l.
  Strings arguments;
  Strings launcher;            ///< Goes before each run.
  Strings compiler_launcher;   ///< Goes before each compilation.
  fs::path standard_input;     ///< Empty: none.
  Strings data;                ///< Files and folders that every run must find.
  fs::path not_data;           ///< A folder that no run gets a copy of: where results go. Absolute.
  Strings output_files;        ///< Compared, beside stdout.
  double timeout_seconds = 0;  ///< 0: chosen from the time that the program takes.

  [[nodiscard]] bool has(Language language) const;
};

/// Sorts the files named on a command line into sources and link inputs, and checks all else that
/// the program names. Throws Error for what cannot be used.
void add_inputs(Program& program, const Strings& inputs);

/// A compiler and its flags.
struct Build {
  probe::Compiler compiler;
  Strings flags;

  [[nodiscard]] Build with(const Strings& more) const;
  /// As a user would type it: "gcc -O2".
  [[nodiscard]] std::string text() const;
  /// The language that it compiles the source as: g++ takes x.c for C++.
  [[nodiscard]] Language language(const fs::path& source) const;
};

/// Reads "gcc -O2". Throws Error for a flag that chooses the output or writes beside the sources.
Build parse_build(const std::string& text);

}  // namespace fpmatrix::program
