#include "driver/subject/project/commands.hpp"

#include <regex>

#include "driver/toolchain/command_line.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix::project {
namespace {

using program::Language;

constexpr std::size_t longest_log = 8000;
/// Longer words are not matched, because std::regex recurses once for each character.
constexpr std::size_t longest_pattern_input = 1000;

/// Returns the command without wrappers such as ccache, and with an MPI wrapper expanded, so that
/// another compiler can replace the original.
Strings plain_command(const Invocation& invocation) {
  Strings words = invocation.words;
  // CMake puts the compiler's command behind a call of its own, which also runs linters.
  if (contains(words, "__run_co_compile") || contains(words, "--launch")) {
    const auto mark = std::find(words.begin(), words.end(), "--");
    if (mark != words.end()) words.erase(words.begin(), mark + 1);
  }
  words = toolchain::with_response_files(words, invocation.folder);
  const auto wraps = [](const std::string& word) {
    return contains(Strings{"ccache", "sccache", "distcc", "icecc"}, fs::path(word).filename());
  };
  words.erase(words.begin(), std::find_if_not(words.begin(), words.end(), wraps));
  if (words.empty() || !toolchain::names_mpi_wrapper(words[0])) return words;
  const Strings opened =
      shell_split(run_build_step({invocation.folder, {words[0], "-show"}}, words[0] + " -show"));
  words.front() = opened.at(0);
  words.insert(words.end(), opened.begin() + 1, opened.end());
  return words;
}

class ActionReader {
 public:
  ActionReader(const Strings& words, const fs::path& folder)
      : words_(words), family_(toolchain::family_of_program(words[0])) {
    action_.folder = folder;
    action_.tool = has_text(words[0], "/") ? absolute(words[0]) : words[0];
  }

  Action archive() {
    action_.kind = Action::Kind::archive;
    action_.output = absolute(words_.at(2));
    for (std::size_t i = 3; i < words_.size(); ++i)
      action_.words.push_back({absolute(words_[i]), true});
    return action_;
  }

  Action compiler() {
    for (const toolchain::Argument& argument :
         toolchain::parse_arguments({words_.begin() + 1, words_.end()}, family_)) {
      if (argument.usual.size() == 2) {
        take_pair(argument);
      } else {
        take(argument);
      }
    }
    const Strings flags = action_.flags();
    const auto is_level = [](const std::string& flag) { return flag.starts_with("-O"); };
    // -g is dropped, but it also lowers such a compiler's level.
    if (!family_.default_level.empty() && contains(words_, "-g") &&
        std::none_of(flags.begin(), flags.end(), is_level))
      action_.words.push_back({"-O0"});
    return action_;
  }

 private:
  [[nodiscard]] std::string absolute(const std::string& path) const {
    // After a symbolic link, ".." cannot be resolved from the text alone.
    return has_text(path, "..") ? fs::weakly_canonical(action_.folder / path)
                                : (action_.folder / path).lexically_normal();
  }

  void take(const toolchain::Argument& argument) {
    const std::string& word = argument.usual.front();
    const bool is_relocatable = argument.has_role("compile-relocatable");
    if (argument.has_role("compile") || is_relocatable) {
      if (action_.kind == Action::Kind::link) action_.kind = Action::Kind::compile;
      if (is_relocatable) action_.words.push_back({"-rdc=true"});
    } else if (argument.has_role("no-object")) {
      action_.kind = Action::Kind::preprocess;
    } else if (argument.has_role("device-link")) {
      action_.kind = Action::Kind::device_link;
    } else if (argument.has_role("output")) {
      action_.output = absolute(argument.value);
    } else if (argument.is("-I") || argument.is("-L")) {
      action_.words.push_back({argument.rule->name + absolute(argument.value)});
    } else if (argument.is_input()) {
      action_.words.push_back({absolute(word), true});
    } else if (word.size() >= longest_pattern_input ||
               !std::regex_match(word, family_.patterns.bookkeeping)) {
      action_.words.push_back({word});
    }
  }

  void take_pair(const toolchain::Argument& argument) {
    const std::string& option = argument.rule->name;
    const std::string& value = argument.value;
    const bool after_precompiled = std::exchange(names_precompiled_, value == "-include-pch");
    // Drop a precompiled header, which is tied to the project's flags. The command also includes
    // the header's text.
    if (after_precompiled || names_precompiled_) return;
    if (option == "-x") {
      static const std::map<std::string, Language> languages = {
          {"c", Language::c}, {"c++", Language::cxx}, {"cu", Language::cuda}};
      if (languages.contains(value)) action_.forced_language = languages.at(value);
    }
    const bool is_path = argument.rule->is_path && fs::exists(action_.folder / value);
    append(action_.words, {{option}, {is_path ? absolute(value) : value}});
  }

  const Strings& words_;
  const toolchain::Family& family_;
  Action action_;
  bool names_precompiled_ = false;
};

}  // namespace

std::vector<Invocation> invocations_of(const std::string& line, fs::path folder) {
  std::vector<Invocation> all;
  const Strings words = shell_split(line);
  for (auto start = words.begin(); start < words.end();) {
    const auto end = std::find(start, words.end(), "&&");
    if (end - start == 2 && *start == "cd") {
      folder = (folder / start[1]).lexically_normal();
    } else if (end != start) {
      all.push_back({folder, {start, end}});
    }
    start = end == words.end() ? end : end + 1;
  }
  return all;
}

Strings Action::flags() const {
  Strings all;
  for (const Word& word : words) {
    if (!word.is_file) all.push_back(word.text);
  }
  return all;
}

std::optional<Action> read_action(const Invocation& invocation) {
  const Strings words = plain_command(invocation);
  if (words.size() < 2) return std::nullopt;
  static const std::regex archiver(R"((.*-)?ar(-[0-9.]+)?)");
  if (words.size() > 3 && std::regex_match(fs::path(words[0]).filename().string(), archiver)) {
    return ActionReader(words, invocation.folder).archive();
  }
  if (!toolchain::names_compiler(words[0])) return std::nullopt;
  return ActionReader(words, invocation.folder).compiler();
}

std::string run_build_step(const Invocation& invocation, const std::string& shown,
                           const build::WriteGuard* guard,
                           const std::map<std::string, std::string>& environment) {
  Command command{
      .words = invocation.words, .folder = invocation.folder, .environment = environment};
  if (guard != nullptr) guard->apply_to(command);
  const Finished finished = run_process(command);
  if (finished.ok()) return finished.out;
  const std::string log = finished.out + finished.err;
  const std::size_t cut = log.size() - std::min(log.size(), longest_log);
  throw Error("the project's own build failed ({}):\n  {}\n{}{}", finished.describe(), shown,
              cut > 0 ? "...\n" : "", trim(log.substr(cut)));
}

}  // namespace fpmatrix::project
