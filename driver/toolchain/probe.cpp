#include "driver/toolchain/probe.hpp"

#include <mutex>

#include <regex>
#include "support/digest.hpp"
#include "support/resources.hpp"

namespace fpmatrix::toolchain {
namespace {

Strings followed_by(Strings words, const Strings& more) {
  append(words, more);
  return words;
}

}  // namespace

const Finished& ask(const Compiler& compiler, const Strings& words, const fs::path& folder) {
  static std::mutex mutex;
  static std::map<std::pair<Strings, fs::path>, Finished> answers;
  const std::pair key{compiler.command(words), folder};
  {
    const std::lock_guard lock(mutex);
    if (const auto known = answers.find(key); known != answers.end()) return known->second;
  }
  Finished answer = run_process({.words = key.first,
                                 .folder = folder,
                                 .environment = {{"LC_ALL", "C"}},
                                 .timeout_seconds = 60});
  const std::lock_guard lock(mutex);
  return answers.emplace(key, std::move(answer)).first->second;
}

const Finished& ask_with_source(const Compiler& compiler, const Strings& words) {
  if (compiler.traits().compiles(Language::c) || compiler.is_cuda())
    return ask(compiler, followed_by(words, {"-E", "-x", "c", "/dev/null"}));
  return ask(compiler, followed_by(words, {"-###", "-c", probe_source(compiler)}));
}

fs::path probe_source(const Compiler& compiler) {
  const Family& family = compiler.traits();
  const bool only_fortran = family.compiles(Language::fortran) && !family.compiles(Language::cxx);
  return resource_path("kernels/runners") / (only_fortran ? "flag_probe.f90" : "flag_probe.cpp");
}

bool accepts(const Compiler& compiler, const std::string& flag) {
  if (!flag.starts_with("-f") && !flag.starts_with("-m")) return true;
  return ask_with_source(compiler, {flag}).ok();
}

Strings rejected_among(const Compiler& compiler, Strings flags) {
  Strings rejected;
  for (std::size_t before = 0; before != flags.size();) {
    const Finished& answer = ask_with_source(compiler, flags);
    if (answer.ok()) break;
    before = flags.size();
    for (const std::string_view line : split_lines(answer.err)) {
      // What follows a semicolon is a suggestion.
      const std::string_view complaint = line.substr(0, line.find(';'));
      if (!has_text(complaint, "error")) continue;
      std::erase_if(flags, [&](const std::string& flag) {
        const bool is_named = has_text(complaint, "'" + flag + "'") ||
                              has_text(complaint, "'" + flag.substr(0, flag.find('=') + 1) + "'");
        if (is_named) rejected.push_back(flag);
        return is_named;
      });
    }
  }
  return rejected;
}

Strings implied_flags(const Compiler& compiler, Language language) {
  if (compiler.is_cuda() || !compiler.traits().compiles(Language::c)) return {};
  const bool is_c = language == Language::c;
  const Finished& answer =
      ask(compiler, {"-v", "-dM", "-E", "-x", is_c ? "c" : "c++", "/dev/null"});
  Strings flags;
  static const std::regex date(R"(#define (?:__cplusplus|__STDC_VERSION__) 20(\d\d))");
  if (std::smatch year; std::regex_search(answer.out, year, date))
    flags.push_back((is_c ? "-std=gnu" : "-std=gnu++") + year.str(1));
  // The compiler's own headers are left out, as libclang has others.
  static const std::regex own(
      R"(/c\+\+/|/lib(64)?/(gcc|clang)|/sysroot/|/compiler/include|-linux-gnu/include$|)"
      R"(^(/usr(/local)?)?/include(/[^/]*-linux-gnu)?$)");
  bool is_listed = false;
  for (const std::string_view line : split_lines(answer.err)) {
    is_listed = line.starts_with("#include ") || (is_listed && line.starts_with(' '));
    const std::string folder = fs::path(trim(line)).lexically_normal();
    if (is_listed && line.starts_with(' ') && !std::regex_search(folder, own))
      append(flags, {"-isystem", folder});
  }
  return flags;
}

std::optional<std::set<std::string>> predefined_macros(const Compiler& compiler,
                                                       const Strings& flags, Language language,
                                                       const fs::path& folder) {
  const Finished& answer =
      ask(compiler, followed_by(flags, {"-w", "-dM", "-E", "-x", name_of(language), "/dev/null"}),
          folder);
  if (!answer.ok()) return std::nullopt;
  std::set<std::string> names;
  for (const std::string_view line : split_lines(answer.out)) {
    if (line.starts_with("#define ")) names.emplace(split(line, ' ').at(1));
  }
  return names;
}

std::string link_plan(const Compiler& compiler, const Strings& flags, const fs::path& folder) {
  return ask(compiler, followed_by(flags, {"-###", "/dev/null"}), folder).err;
}

std::string cuda_plan(const Compiler& compiler, const Strings& flags) {
  static const std::regex temporary_name("tmpxft_[0-9a-f]+");
  const Finished& plan = ask(compiler, followed_by(flags, {"--dryrun", "x.cu"}));
  Digest digest;
  for (const std::string_view line : split_lines(plan.err)) {
    // The other lines are warnings, such as that of an option that is given twice.
    if (!line.starts_with("#$")) continue;
    for (const std::string_view word : split(line, ' ')) {
      if (!word.empty()) digest.add(std::regex_replace(std::string(word), temporary_name, ""));
    }
  }
  return plan.ok() ? digest.hex() : "";
}

Strings builtin_include_flags(bool with_cuda) {
  Strings flags;
  if (const auto host = find_program(default_program(Language::c))) {
    flags = {"-idirafter",
             std::string(trim(ask({.path = *host}, {"-print-file-name=include"}).out))};
  }
  if (const auto cuda = with_cuda ? find_tool(default_program(Language::cuda)) : std::nullopt) {
    const fs::path include = fs::canonical(*cuda).parent_path().parent_path() / "include";
    if (include != "/usr/include")
      append(flags, {"-isystem", include, "-isystem", include / "cccl"});
  }
  return flags;
}

}  // namespace fpmatrix::toolchain
