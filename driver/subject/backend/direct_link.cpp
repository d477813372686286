#include "driver/subject/backend/direct_link.hpp"

#include <map>
#include <mutex>

#include "support/process.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::backend {
namespace {

// Placeholders for the inputs and the output. Both files must exist for clang to answer.
const std::string inputs_mark = "/dev/null";
const std::string output_mark = "/dev/zero";

/// Returns the linker command that the compiler would run, with both placeholders in it. The result
/// is empty if that command is not recognised, or if gold is not installed.
Strings ask_linker_line(Strings question) {
  append(question, {"-###", "-fno-lto"});
  const Finished answer = run_process({.words = question});
  Strings line;
  for (const std::string_view text : split_lines(answer.err)) {
    if (text.starts_with(' ') && has_text(text, inputs_mark)) line = shell_split(text);
  }
  if (!answer.ok() || !contains(line, inputs_mark) || !contains(line, output_mark)) return {};
  // gold reads the system's libraries in half the time. A toolchain that has libraries of its own
  // may need its own linker.
  const auto has_sysroot = [](const std::string& word) { return word.starts_with("--sysroot"); };
  if (std::any_of(line.begin(), line.end(), has_sysroot)) return {};
  const auto linker = find_program("ld.gold");
  if (!linker || !contains(Strings{"collect2", "ld"}, fs::path(line.front()).filename())) return {};
  line.front() = *linker;
  std::erase(line, "-fno-lto");
  return line;
}

}  // namespace

build::Step linked_directly(const build::Step& by_compiler) {
  if (!takes_shortcuts) return by_compiler;
  Strings question;
  for (const std::string& word : by_compiler.command) {
    if (word == by_compiler.inputs.front()) question.push_back(inputs_mark);
    if (!contains(by_compiler.inputs, word))
      question.push_back(word == build::output_word ? output_mark : word);
  }
  static std::mutex mutex;
  static std::map<Strings, Strings> lines;
  const std::lock_guard lock(mutex);
  if (!lines.contains(question)) lines[question] = ask_linker_line(question);
  if (lines[question].empty()) return by_compiler;

  build::Step step = by_compiler;
  step.may_use_server = false;
  step.shown = std::exchange(step.command, {});
  for (const std::string& word : lines[question]) {
    if (word == inputs_mark) {
      step.command.insert(step.command.end(), step.inputs.begin(), step.inputs.end());
    } else {
      step.command.push_back(word == output_mark ? build::output_word : word);
    }
  }
  // Reading the C++ library is a third of the link, and few kernels need it.
  if (std::erase(step.command, "-lstdc++") > 0) {
    step.command.insert(step.command.begin(),
                        {"sh", "-c", R"("$@" 2>/dev/null || exec "$@" -lstdc++ -lm -lc)", "sh"});
  }
  return step;
}

}  // namespace fpmatrix::backend
