#include "driver/subject/program/program.hpp"

#include <map>
#include <regex>

#include "driver/toolchain/command_line.hpp"
#include "driver/toolchain/program_names.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::program {
namespace {

bool is_header(const fs::path& file) {
  return contains(Strings{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"}, file.extension());
}

void require_existing(const Program& program, const fs::path& path) {
  if (!fs::exists(program.folder / path)) throw Error("{}: no such file", path.string());
}

}  // namespace

std::optional<Language> language_of(const fs::path& file) {
  static const std::map<std::string, Language> by_extension = {
      {".c", Language::c},         {".cc", Language::cxx},      {".cpp", Language::cxx},
      {".cxx", Language::cxx},     {".c++", Language::cxx},     {".cu", Language::cuda},
      {".f", Language::fortran},   {".for", Language::fortran}, {".f90", Language::fortran},
      {".f95", Language::fortran}, {".f03", Language::fortran}, {".f08", Language::fortran}};
  if (file.extension() == ".C") return Language::cxx;
  const auto found = by_extension.find(lower_case(file.extension().string()));
  return found == by_extension.end() ? std::nullopt : std::optional(found->second);
}

bool is_link_input(const std::string& name) {
  static const std::regex pattern(R"(\.(o|a|so(\.[0-9]+)*)$)");
  return std::regex_search(name, pattern);
}

Strings Link::texts() const {
  Strings all;
  for (const Word& word : words) {
    if (!word.source && !word.link) all.push_back(word.text);
  }
  return all;
}

bool Program::has(Language language) const {
  return std::any_of(sources.begin(), sources.end(),
                     [&](const Source& source) { return source.language == language; });
}

void add_loose_files(Program& program, const Strings& inputs, const Strings& compile_flags,
                     const Strings& link_flags) {
  Strings prebuilt;
  for (const std::string& input : inputs) {
    require_existing(program, input);
    if (fs::is_directory(program.folder / input)) {
      throw Error(
          "{} is a folder without a CMakeLists.txt: name the source files, or give the command "
          "that builds it with --build",
          input);
    }
    const bool named_before = std::any_of(
        program.sources.begin(), program.sources.end(),
        [&](const Source& other) { return fs::equivalent(other.path(), program.folder / input); });
    // Headers are skipped, because a pattern such as `src/*` matches them too.
    if (named_before || is_header(input)) continue;
    if (const auto language = language_of(input)) {
      program.sources.push_back({input.starts_with('-') ? "./" + input : input, program.folder,
                                 compile_flags, *language});
    } else if (is_link_input(input)) {
      prebuilt.push_back(program.folder / input);
    } else {
      throw Error("{} is no C, C++, CUDA or Fortran source; the program's arguments go after --",
                  input);
    }
  }
  if (program.sources.empty()) throw Error("no C, C++, CUDA or Fortran source was given");
  program.name = program.sources.front().file.stem();
  Link& link = program.links.emplace_back(Link{.folder = program.folder});
  for (std::size_t source = 0; source < program.sources.size(); ++source) {
    link.words.push_back({.source = source});
  }
  append(prebuilt, link_flags);
  for (const std::string& word : prebuilt) link.words.push_back({word});
}

void require_data(const Program& program) {
  for (const std::string& path : program.data) require_existing(program, path);
  if (!program.standard_input.empty()) require_existing(program, program.standard_input);
}

void keep_standard_input(Program& program, const fs::path& file) {
  if (program.standard_input.empty()) return;
  write_file(file, read_until_interrupted(program.folder / program.standard_input));
  program.standard_input = file;
}

Build Build::with(const Strings& more) const {
  Build longer = *this;
  append(longer.flags, more);
  return longer;
}

Strings Build::words() const {
  return compiler.command(flags);
}

std::string Build::text() const {
  const std::string name = compiler.path.filename();
  Strings words{find_program(name) == compiler.path ? name : compiler.path.string()};
  append(words, compiler.fixed_flags);
  append(words, flags);
  return shell_join(words);
}

Language Build::language(const Source& source) const {
  const bool cxx_driver = toolchain::language_of_program(compiler.path) == Language::cxx ||
                          has_text(compiler.path.filename().string(), "++");
  return source.language == Language::c && cxx_driver && !source.compiler ? Language::cxx
                                                                          : source.language;
}

Build parse_build(const std::string& text) {
  const Strings words = shell_split(text);
  if (words.empty() || words.front().starts_with('-')) {
    throw Error("'{}' does not start with a compiler, as 'gcc -O2' does", text);
  }
  Build build{toolchain::identify_compiler(words.front()),
              toolchain::with_response_files({words.begin() + 1, words.end()}, ".")};
  const toolchain::Family& family = build.compiler.traits();
  toolchain::take_target(build.flags, build.compiler);
  const std::string emulator = emulator_of(build.compiler.architecture);
  if (build.compiler.is_cross() && !find_program(emulator))
    throw Error("'{}' builds for another processor; install {} (qemu-user) to run it", text,
                emulator);
  if (has_text(text, "ccbin") || has_text(text, "compiler-bindir") ||
      has_text(text, "allow-unsupported")) {
    build.compiler.fixed_flags.clear();
  } else if (!build.compiler.problem.empty()) {
    throw Error("{}", build.compiler.problem);
  }
  for (const toolchain::Argument& argument : toolchain::parse_arguments(build.flags, family)) {
    const std::string& word = argument.typed.front();
    if (std::regex_match(word, family.patterns.chooses_output)) {
      throw Error("leave {} out of '{}': fpmatrix chooses what is written and where", word, text);
    }
    if (argument.is_input() && language_of(word)) {
      throw Error("leave {} out of '{}': sources are named once, for both builds", word, text);
    }
  }
  return build;
}

}  // namespace fpmatrix::program
