#include "driver/subject/program/launch.hpp"

#include <regex>

#include "support/digest.hpp"
#include "support/error.hpp"

namespace fpmatrix::program {
namespace {

const std::string runnable_extension = ".run";

bool is_assignment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return !name.empty() && name.size() < word.size() && std::isdigit(name[0]) == 0 &&
         std::all_of(name.begin(), name.end(),
                     [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

}  // namespace

Variables take_assignments(Strings& words) {
  Variables variables;
  const auto end = std::find_if_not(words.begin(), words.end(), is_assignment);
  for (auto word = words.begin(); word != end; ++word)
    variables[word->substr(0, word->find('='))] = word->substr(word->find('=') + 1);
  words.erase(words.begin(), end);
  return variables;
}

Strings assignments_of(const Variables& variables) {
  Strings words;
  for (const auto& [name, value] : variables) words.push_back(fmt::format("{}={}", name, value));
  return words;
}

Launch parse_command(const std::string& text) {
  Launch launch;
  std::string_view rest = trim(text);
  const bool is_one_command = rest.find_first_of(";&|\n") == std::string_view::npos;
  while (is_one_command && is_assignment(rest)) {
    std::size_t end = 0;
    for (char quote = 0; end < rest.size() && (quote != 0 || std::isspace(rest[end]) == 0); ++end) {
      if (rest[end] == quote || (quote == 0 && has_text("'\"", rest.substr(end, 1))))
        quote = quote == 0 ? rest[end] : '\0';
    }
    if (rest.substr(0, end).find_first_of("$`~\\<>") != std::string_view::npos) break;
    Strings word = shell_split(rest.substr(0, end));
    for (const auto& [name, value] : take_assignments(word)) launch.variables[name] = value;
    rest = trim(rest.substr(end));
  }
  if (rest.empty()) throw Error("'{}' names nothing to run", text);
  launch.command = rest;
  return launch;
}

Variables read_by_builds(Variables variables) {
  static const std::regex at_run_time(
      R"(\w+_NUM_THREADS|G?OMP_\w+|KMP_\w+|OPENBLAS_CORETYPE|MKL_CBWR|GLIBC_TUNABLES|LD_PRELOAD|)"
      "NVIDIA_TF32_OVERRIDE");
  std::erase_if(variables, [](auto& entry) { return std::regex_match(entry.first, at_run_time); });
  return variables;
}

build::Step with_variables(build::Step step, const Variables& variables) {
  if (variables.empty()) return step;
  Strings setting = assignments_of(variables);
  step.tool_identity += Digest().add(setting).hex();
  setting.insert(setting.begin(), "env");
  step.launcher.insert(step.launcher.begin(), setting.begin(), setting.end());
  return step;
}

Strings paths_named_by(const Launch& launch) {
  Strings names = launch.launcher;
  for (const auto& [name, value] : launch.variables) {
    for (const std::string_view part : split(value, ':')) names.emplace_back(part);
  }
  const std::string words = std::regex_replace(launch.command, std::regex("[<>|;&()=:]"), " ");
  for (const fs::path word : shell_split(replace_all(words, "$PWD/", ""))) {
    names.push_back(word);
    // The loader finds the libraries of PREFIX/bin/app below PREFIX, and does not report that.
    const fs::path folder = word.parent_path();
    if (folder.filename() == "bin") {
      append(names, {folder.parent_path() / "lib", folder.parent_path() / "lib64"});
    } else if (folder != ".") {
      names.push_back(folder);
    }
  }
  return names;
}

// The file is a list of texts that end in a zero byte, each with a letter for its kind.
fs::path Runnable::save(const fs::path& folder) const {
  if (plugins.empty() && launch == Launch()) return executable;
  std::string text;
  const auto add = [&](char kind, const std::string& value) { text += kind + value + '\0'; };
  if (!executable.empty()) add('E', executable.filename());
  for (const auto& [place, file] : plugins) add('P', file.filename().string() + place.string());
  for (const std::string& assignment : assignments_of(launch.variables)) add('V', assignment);
  for (const std::string& word : launch.launcher) add('L', word);
  add('C', launch.command);
  fs::path file = folder / (Digest().add(text).hex() + runnable_extension);
  write_if_changed(file, text);
  return file;
}

Runnable Runnable::read(const fs::path& file) {
  if (file.extension() != runnable_extension) return {file};
  Runnable runnable;
  Strings assignments;
  const std::string text = read_file(file);
  for (const std::string_view record : split(text, '\0')) {
    if (record.empty()) continue;
    const std::string value(record.substr(1));
    const std::size_t slash = value.find('/');
    if (record[0] == 'E') runnable.executable = file.parent_path() / value;
    if (record[0] == 'P')
      runnable.plugins[value.substr(slash)] = file.parent_path() / value.substr(0, slash);
    if (record[0] == 'V') assignments.push_back(value);
    if (record[0] == 'L') runnable.launch.launcher.push_back(value);
    if (record[0] == 'C') runnable.launch.command = value;
  }
  runnable.launch.variables = take_assignments(assignments);
  return runnable;
}

}  // namespace fpmatrix::program
