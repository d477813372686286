#include "driver/build/ninja_file.hpp"

#include <fmt/format.h>

#include "kernels/runners/compiler_server.hpp"
#include "support/disk.hpp"
#include "support/error.hpp"

namespace fpmatrix::build {
namespace {

fs::path with_suffix(fs::path path, const char* suffix) {
  return path += suffix;
}

std::string ninja_value(const std::string& text) {
  if (text.find_first_of("\r\n") != std::string::npos) {
    throw Error("a path or flag cannot hold a line break: {}", text);
  }
  return replace_all(text, "$", "$$");
}

std::string ninja_path(const fs::path& path) {
  // Ninja cannot escape '|', so a variable supplies it.
  const std::string escaped = replace_all(ninja_value(path), "|", "${bar}");
  return replace_all(replace_all(escaped, " ", "$ "), ":", "$:");
}

bool mentions(const Step& step, const std::string& word) {
  return std::any_of(step.command.begin(), step.command.end(),
                     [&](const std::string& argument) { return has_text(argument, word); });
}

/// A placeholder for the shell's process id. A word that contains it is always quoted.
const std::string shell_id = "\x01";
/// A shell test for whether Ninja is still running. It checks the parent's id, because a killed
/// Ninja may remain as a zombie, but its children get another parent at once.
const std::string ninja_is_running =
    "read -r _ _ _ parent _ </proc/self/stat && [ $parent = $PPID ]";

/// Returns the script that runs a step. The output gets its final name only when it is complete, so
/// a killed build leaves no bad file. A command that outlives its Ninja writes to a unique
/// temporary name, and its output is never used.
std::string shell_script(const Step& step, const fs::path& output) {
  const auto quoted = [](const fs::path& path) { return shell_join({path}); };
  const fs::path partial =
      output.parent_path() /
      fmt::format("{}.{}.partial{}", output.stem().string(), shell_id, output.extension().string());
  // The script runs rm only if needed, as starting it costs a twentieth of compiling a kernel.
  std::string script = fmt::format("[ ! -e {0} ] && [ ! -e {1} ] || rm -f {0} {1}; ",
                                   quoted(output), quoted(refusal_path(output)));
  if (!step.folder.empty()) script += fmt::format("cd {} && ", quoted(step.folder));
  Strings words = command_writing(step, output, partial);
  for (std::string& word : words) {
    if (step.bare_names && fs::path(word).parent_path() == output.parent_path()) {
      word = fs::path(word).filename();
    }
  }
  words.insert(words.begin(), step.launcher.begin(), step.launcher.end());
  const std::string log = quoted(log_path(output));
  if (step.may_use_server && step.launcher.empty())
    script += fmt::format("${{{0}:+\"${0}\"}} ", compiler_server::client_variable);
  if (mentions(step, output_word)) {
    script += fmt::format("{} >{} 2>&1", shell_join(words), log);
  } else {
    // The output goes through cat, because cat fails on a full disk and objdump does not.
    script += fmt::format(
        "status=$({{ {{ {0} 2>{1} 3>&-; echo $? >&3; }} | cat >{2} 2>>{1} || echo 255 >&3; }} 3>&1)"
        " && (exit ${{status##*[!0-9]}})",
        shell_join(words), log, quoted(partial));
  }
  script += fmt::format(" && {} && mv {} {}", ninja_is_running, quoted(partial), quoted(output));
  if (step.remember_failure) {
    // Cache only a rejection by the tool itself. Statuses from 126 up come from the shell or a
    // signal, and a lack of disk space or memory is not a rejection either. A compiler that rejects
    // a flag writes no depfile, so write one, or Ninja would rerun the step.
    script += fmt::format(
        " || {{ [ $? -lt 126 ] && {6} && [ -s {0} ] && ! grep -Eq '{5}|signal|memory' {0}"
        " && echo {3}: >>{4} && touch {1} {2}; }}",
        log, quoted(refusal_path(output)), quoted(output), output.filename().string(),
        quoted(with_suffix(output, ".d")), no_room_messages, ninja_is_running);
  }
  return replace_all(script, shell_id, "'$$'");
}

}  // namespace

fs::path log_path(const fs::path& output) {
  return with_suffix(output, ".log");
}

fs::path refusal_path(const fs::path& output) {
  return with_suffix(output, ".refused");
}

Strings command_writing(const Step& step, const fs::path& output, const fs::path& written) {
  Strings words;
  for (const std::string& word : step.command) {
    // Ninja knows the output by its bare name, which needs no escaping in a Make rule.
    const std::string targeted = replace_all(word, target_word, output.filename().string());
    words.push_back(replace_all(replace_all(targeted, output_word, written.string()), depfile_word,
                                with_suffix(output, ".d").string()));
  }
  return words;
}

std::string ninja_edge(const Step& step, const fs::path& output) {
  const std::string name = output.filename();
  std::string edge = fmt::format("build {}: step", name);
  for (const fs::path& input : step.inputs) {
    edge +=
        " " + ninja_path(input.parent_path() == output.parent_path() ? input.filename() : input);
  }
  edge += fmt::format("\n  script = {}\n  name = {}\n", ninja_value(shell_script(step, output)),
                      ninja_value(step.name));
  if (mentions(step, depfile_word)) edge += fmt::format("  depfile = {}.d\n", name);
  return edge;
}

}  // namespace fpmatrix::build
