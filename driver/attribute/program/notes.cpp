#include "driver/attribute/program/notes.hpp"
#include <regex>
#include "driver/experiment/runs/loaded_code.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

/// Returns whether the source asks for full precision. The output cannot show that, because a short
/// number can be exact.
bool asks_for_all_digits(const program::Program& program, int needed) {
  const std::regex request(fmt::format(
      R"(%[-+#0-9.]*[lL]?[aA]\b|hexfloat|max_digits10|DECIMAL_DIG|(%[-+#0-9]*\.|precision *\()({}|[2-9]\d))",
      needed > 9 ? "1[7-9]" : "9|1\\d"));
  return std::any_of(program.sources.begin(), program.sources.end(),
                     [&](const program::Source& source) {
                       return std::regex_search(read_file(source.path()), request);
                     });
}

std::optional<std::string> note_on_digits(ProgramExperiments& experiments, CodeView& code) {
  using code::Operation;
  int bits = 0;
  for (const code::Instruction& instruction : code.whole(experiments.a()).instructions) {
    if (instruction.operation >= Operation::add && instruction.operation <= Operation::elementary) {
      bits = std::max(bits, instruction.format_bits);
    }
  }
  const int needed = bits == 32 ? 9 : 17;
  const int printed =
      program::most_digits(experiments.comparison(), experiments.noise().incidental);
  if (printed == 0 || printed >= needed || asks_for_all_digits(experiments.program(), needed)) {
    return std::nullopt;
  }
  return fmt::format(
      "the program prints at most {}, too few to show the last bits; --all-digits compares them",
      counted(printed, "significant digit"));
}

}  // namespace

void require_sound_agreement(ProgramExperiments& experiments) {
  const program::Run& a = experiments.run_of(experiments.a());
  if (!a.succeeded) {
    throw Error("both {} fail alike ({}), so equal output shows nothing:\n{}",
                experiments.has_sources() ? "builds" : "commands", a.ending, a.last_words());
  }
  // A pipe hides the status of all its commands but the last.
  static const std::regex not_started(
      R"((^|\n)sh: (line )?\d+: .*: ((command )?not found|No such file.*|Permission denied))");
  if (std::regex_search(a.errors.substr(0, 2000), not_started))
    throw Error("a part of the command does not start: {}", a.last_words());
  if (a.left_process || experiments.run_of(experiments.b()).left_process) {
    throw Error(
        "the builds agree so far, but a process that the program started was still running when "
        "it was killed; --timeout sets how long to wait for it");
  }
}

Strings notes_on_runs(ProgramExperiments& experiments, CodeView& code) {
  Strings notes = experiments.program().notes;
  const program::Run& a = experiments.run_of(experiments.a());
  const program::Run& b = experiments.run_of(experiments.b());
  for (const auto& [name, run] : {std::pair('A', &a), std::pair('B', &b)}) {
    const toolchain::Compiler& compiler =
        (run == &a ? experiments.a() : experiments.b()).build.compiler;
    if (compiler.is_cross() && (name == 'A' || experiments.has_two_architectures()))
      notes.push_back(fmt::format(
          "{} ran under {}", experiments.has_two_architectures() ? std::string(1, name) : "both",
          emulator_of(compiler.architecture)));
    if (run->timed_out) {
      notes.push_back(fmt::format(
          "{} is taken to hang: it was stopped after {:.1f} s of processor time, and the other "
          "build needs {:.2f} s; --timeout sets the limit",
          name, run->cpu_seconds, (run == &a ? b : a).cpu_seconds));
    }
  }
  if (!a.succeeded && a.ending == b.ending) {
    const std::string_view said = trim(split(trim(a.errors), '\n').back()).substr(0, 200);
    notes.push_back(
        fmt::format("both builds end with {}{}{}", a.ending, said.empty() ? "" : ": ", said));
  }
  if (a.left_process || b.left_process) {
    notes.emplace_back(
        "a process that the program started did not end, and was killed; --timeout sets the wait");
  }
  for (const std::string& word : experiments.program().named_by_sides) {
    const fs::path file = experiments.program().folder / word;
    if (!fs::is_regular_file(file) || !is_static_executable(file)) continue;
    notes.push_back(fmt::format(
        "{} is linked statically, so its code and its writes outside this folder are not seen",
        word));
    break;
  }
  // In a large program that differs anyway, the note would only take up room.
  const auto on_digits = note_on_digits(experiments, code);
  if (on_digits && (experiments.changes(experiments.b())->empty() || !code.is_large()))
    notes.push_back(*on_digits);
  const bool only_in_form = a.finished && b.finished && !a.has_same_output(b) &&
                            experiments.comparison().changes(b).empty();
  if (only_in_form) {
    notes.emplace_back(
        "the texts differ, but only in what is ignored or tolerated, in how a number "
        "is written, or in the sign of a NaN");
  }
  if (a.succeeded && b.succeeded && a.output_bytes() + b.output_bytes() == 0)
    notes.emplace_back("the program prints nothing and writes no file");
  return notes;
}

}  // namespace fpmatrix::explain
