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
  const std::pair key{followed_by({compiler.path}, words), folder};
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

bool accepts(const Compiler& compiler, const std::string& flag) {
  if (!flag.starts_with("-f") && !flag.starts_with("-m")) return true;
  return ask(compiler, {flag, "-E", "-x", "c", "/dev/null"}).ok();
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
