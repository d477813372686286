#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/subject/program/launch.hpp"
#include "driver/toolchain/compiler.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace fpmatrix::program {

using toolchain::Language;

/// Returns the language that a compiler infers from the file's extension. Returns nothing for an
/// object, a library or a header.
std::optional<Language> language_of(const fs::path& file);

/// One source file, and how its project compiles it.
struct Source {
  fs::path file;    ///< The path that the compiler gets: absolute, or relative to `folder`.
  fs::path folder;  ///< The compiler's working directory.
  Strings flags;    ///< These go before a build's flags, so the build's override them.
  Language language = Language::cxx;
  std::optional<toolchain::Compiler> compiler;  ///< The project's compiler. A loose file has none.

  [[nodiscard]] fs::path path() const { return folder / file; }
};

/// A command that turns objects into a library or the executable.
struct Link {
  enum class Kind { archive, shared_library, executable };

  /// A literal word of the command, or the index of a source or link whose output goes there.
  struct Word {
    std::string text;
    std::optional<std::size_t> source;
    std::optional<std::size_t> link;
  };

  Kind kind = Kind::executable;
  fs::path folder;
  std::vector<Word> words;  ///< The command without the tool and the output. Paths are absolute.
  Language language = Language::cxx;  ///< The language whose runtime library the tool adds.
  std::optional<toolchain::Compiler> compiler;  ///< The compiler that the project links with.
  std::vector<fs::path> opened_at;  ///< The paths of a plugin, or of an executable's copies.

  [[nodiscard]] Strings texts() const;
};

/// Which of a program's numbers are printed with all their digits, whatever its formats say.
enum class Digits { as_written, in_streams, in_strings_too };

/// A user's program, and how to run it. Paths are as typed: absolute, or relative to `folder`.
struct Program {
  std::string name;
  fs::path folder;              ///< The user's working directory. It is never written to.
  fs::path original_folder;     ///< If `folder` is a scratch copy, the folder that it is a copy of.
  std::vector<Source> sources;  ///< There are none if two commands are compared.
  std::vector<Link> links;      ///< Each link follows those that it uses. An executable is last.
  Strings notes;                ///< Notes for the user on how fpmatrix builds the project.
  /// Stops other runs from replacing the generated files.
  std::shared_ptr<FolderLock> generated_files;
  std::string run_command;  ///< A shell command to run instead of the bare executable.
  fs::path run_as;          ///< The absolute path at which `run_command` finds the executable.
  Strings product_names;   ///< The file names under which the project's build left what is rebuilt.
  Strings named_by_sides;  ///< The words of either side's Launch that could be paths.
  Strings arguments;
  Strings launcher;           ///< The command prefix for each run.
  Strings compiler_launcher;  ///< The command prefix for each compilation.
  fs::path standard_input;    ///< The file to use as standard input, or empty for none.
  Strings data;               ///< Files and folders that every run must find.
  fs::path not_data;     ///< The absolute path of the results folder, which runs get no copy of.
  Strings output_files;  ///< Files that are compared in addition to stdout.
  /// If not empty, this is all the data that runs get. It maps each original path to a stored copy,
  /// or to an empty path for a folder.
  std::map<fs::path, fs::path> packed_data;
  double timeout_seconds = 0;  ///< If 0, the timeout is derived from the program's run time.
  Digits digits = Digits::as_written;
  /// The names, without their folders, of written files to compare as bytes whatever their format.
  Strings files_as_bytes;

  [[nodiscard]] bool has(Language language) const;
  [[nodiscard]] bool is_project() const { return !sources.empty() && sources.front().compiler; }
};

/// Returns whether a linker would treat the file as an object or a library.
bool is_link_input(const std::string& name);

/// Fills in the program from the files named on a command line. Throws Error for an unusable input.
void add_loose_files(Program& program, const Strings& inputs, const Strings& compile_flags,
                     const Strings& link_flags);

/// Throws Error if one of the program's data files, or its standard input, does not exist.
void require_data(const Program& program);

/// Copies the program's standard input to `file` and makes the program use that copy, because a
/// pipe can be read only once.
void keep_standard_input(Program& program, const fs::path& file);

/// A compiler and its flags.
struct Build {
  toolchain::Compiler compiler;
  Strings flags;
  Variables variables;  ///< They are set while it compiles and links.

  [[nodiscard]] Build with(const Strings& more) const;
  /// Returns the compiler's path, followed by the flags.
  [[nodiscard]] Strings words() const;
  /// Returns the build as a user would type it, such as "gcc -O2".
  [[nodiscard]] std::string text() const;
  /// Returns the language that the source is compiled as. g++ treats a loose x.c as C++.
  [[nodiscard]] Language language(const Source& source) const;
};

/// Parses text such as "gcc -O2". Throws Error for a flag that chooses the output or writes beside
/// the sources.
Build parse_build(const std::string& text);

}  // namespace fpmatrix::program
