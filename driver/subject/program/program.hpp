#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/toolchain/compiler.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::program {

using toolchain::Language;

/// By its extension, as a compiler would take it. Nothing for an object, a library or a header.
std::optional<Language> language_of(const fs::path& file);

/// One source file, and how its project compiles it.
struct Source {
  fs::path file;    ///< As the compiler is given it: absolute, or relative to `folder`.
  fs::path folder;  ///< Where the compiler runs.
  Strings flags;    ///< They go before a build's, which so have the last word.
  Language language = Language::cxx;
  std::optional<toolchain::Compiler> compiler;  ///< The project's. A loose file has none.

  [[nodiscard]] fs::path path() const { return folder / file; }
};

/// How objects become a library or the executable.
struct Link {
  enum class Kind { archive, shared_library, executable };

  /// A word of the command, or in its place something that each build makes anew.
  struct Word {
    std::string text;
    std::optional<std::size_t> source;
    std::optional<std::size_t> link;
  };

  Kind kind = Kind::executable;
  fs::path folder;
  std::vector<Word> words;            ///< Without the tool and the output. Files are absolute.
  Language language = Language::cxx;  ///< Whose runtime library the tool adds.
  std::optional<toolchain::Compiler> compiler;  ///< The project's.

  [[nodiscard]] Strings texts() const;
};

/// A user's program, and how to run it. Paths are as typed: absolute, or relative to `folder`.
struct Program {
  std::string name;
  fs::path folder;  ///< Where the user stands. It is never written to.
  std::vector<Source> sources;
  std::vector<Link> links;  ///< Each after those that it uses. The executable is last.
  Strings notes;            ///< What the user should know of how the project is built here.
  std::shared_ptr<FolderLock> generated_files;  ///< Keeps other runs from replacing them.
  std::string run_command;                      ///< For a shell, in place of the bare executable,
  fs::path run_as;                              ///< which then stands at this absolute path.
  Strings arguments;
  Strings launcher;           ///< Goes before each run.
  Strings compiler_launcher;  ///< Goes before each compilation.
  fs::path standard_input;    ///< Empty: none.
  Strings data;               ///< Files and folders that every run must find.
  fs::path not_data;          ///< A folder that no run gets a copy of: where results go. Absolute.
  Strings output_files;       ///< Compared, beside stdout.
  /// If any, all the data that runs get: by its own path, where a copy is. Empty for a folder.
  std::map<fs::path, fs::path> packed_data;
  double timeout_seconds = 0;  ///< 0: chosen from the time that the program takes.

  [[nodiscard]] bool has(Language language) const;
  [[nodiscard]] bool is_project() const { return sources.front().compiler.has_value(); }
};

/// Whether a linker would take the file as an object or a library.
bool is_link_input(const std::string& name);

/// Makes a program of the files named on a command line. Throws Error for what cannot be used.
void add_loose_files(Program& program, const Strings& inputs, const Strings& compile_flags,
                     const Strings& link_flags);

/// Throws Error if something that the program is said to read is not there.
void require_data(const Program& program);

/// Puts a copy at `file` in the place of its standard input, as a pipe can be read only once.
void keep_standard_input(Program& program, const fs::path& file);

/// A compiler and its flags.
struct Build {
  toolchain::Compiler compiler;
  Strings flags;

  [[nodiscard]] Build with(const Strings& more) const;
  /// The compiler's path, then the flags.
  [[nodiscard]] Strings words() const;
  /// As a user would type it: "gcc -O2".
  [[nodiscard]] std::string text() const;
  /// The language that it compiles the source as: g++ takes a loose x.c for C++.
  [[nodiscard]] Language language(const Source& source) const;
};

/// Reads "gcc -O2". Throws Error for a flag that chooses the output or writes beside the sources.
Build parse_build(const std::string& text);

}  // namespace fpmatrix::program
