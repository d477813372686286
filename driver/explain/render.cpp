#include "driver/explain/render.hpp"

#include <fmt/format.h>

#include "driver/plan/catalog.hpp"

namespace fpmatrix::explain {
namespace {

using program::Difference;

constexpr std::size_t most_files_named = 4;
constexpr std::size_t outputs_shown = 3;
constexpr std::size_t longest_line = 160;
constexpr std::size_t longest_diff = 40;

/// A program's output must not steer the terminal.
std::string printable(std::string_view text) {
  std::string safe(text.substr(0, longest_line));
  for (char& c : safe) {
    if (static_cast<unsigned char>(c) < ' ' && c != '\t') c = '?';
  }
  return text.size() > longest_line ? safe + "..." : safe;
}

std::string where(const Difference& difference) {
  const int line = difference.place.line;
  return line > 0 ? fmt::format("{}:{}", difference.stream, line) : difference.stream;
}

std::string or_nothing(std::string_view text) {
  return text.empty() ? "(nothing)" : printable(text);
}

/// "add X to B, and take Y off it".
std::string edit_of(char side, const Strings& added, const Strings& dropped) {
  Strings parts;
  if (!added.empty()) parts.push_back(fmt::format("add {} to {}", shell_join(added), side));
  if (!dropped.empty()) parts.push_back(fmt::format("take {} off {}", join(dropped, " "), side));
  return join(parts, " and ");
}

class Page {
 public:
  explicit Page(const Painter& paint) : paint_(paint) {}

  std::string render(const Explanation& explanation) {
    line("{} {}", paint_(Ink::bold, "A:"), explanation.a.text());
    line("{} {}", paint_(Ink::bold, "B:"), explanation.b.text());
    const std::size_t differing = explanation.differences.count;
    if (differing > 0) {
      line("\n{} {}", counted(differing, "output"), differing == 1 ? "differs" : "differ");
      whole_lines(explanation.differences, "A", "B");
    }
    if (explanation.unstable.count > 0) {
      line("\n{} from run to run of one build, so no flag is to blame",
           explanation.unstable.count == 1 ? "this result moves" : "these results move");
      whole_lines(explanation.unstable, "once", "then");
    }
    for (const Cause& one : explanation.causes) cause(one);
    closing(explanation);
    return text_;
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  void item(std::string_view label, std::string_view text) {
    line("      {} {} {}", paint_(Ink::blue, "="), paint_(Ink::bold, fmt::format("{}:", label)),
         text);
  }

  void whole_lines(const Outputs& outputs, std::string_view first, std::string_view second) {
    Strings shown;
    std::size_t covered = 0;
    for (const Difference& one : outputs.first) {
      const bool on_a_line = one.place.line > 0;
      if (on_a_line && contains(shown, where(one))) {
        ++covered;
        continue;
      }
      if (shown.size() == outputs_shown) break;
      shown.push_back(where(one));
      ++covered;
      line("  {:<12} {}  {}", where(one), first,
           paint_(Ink::red, or_nothing(on_a_line ? one.reference_line : one.reference)));
      line("  {:<12} {}  {}", "", second,
           paint_(Ink::green, or_nothing(on_a_line ? one.other_line : one.other)));
    }
    if (covered < outputs.count) line("  and {} more", outputs.count - covered);
  }

  void moves(const Outputs& outputs) {
    for (std::size_t i = 0; i < std::min(outputs.first.size(), outputs_shown); ++i) {
      const Difference& one = outputs.first[i];
      const bool last = i + 1 == outputs_shown && outputs.count > outputs_shown;
      item("moves", fmt::format("{}, from {} to {}{}", where(one), or_nothing(one.reference),
                                or_nothing(one.other),
                                last ? fmt::format(", and {} more", outputs.count - i - 1) : ""));
    }
  }

  void source(const Cause& cause) {
    const std::string arrow = paint_(Ink::blue, "-->");
    for (const BlamedLine& blamed : cause.lines) {
      const bool reported = cause.mechanism == undefined_behaviour;
      line("     {} {}:{}{}", arrow, blamed.file, blamed.line,
           blamed.confirmed ? ""
           : reported       ? " (reported by a checker)"
                            : " (suspected)");
      line("{} {}", paint_(Ink::blue, fmt::format("{:>5} |", blamed.line)), printable(blamed.text));
    }
    const bool lines_say_it = !cause.lines.empty() && (cause.lines.front().confirmed ||
                                                       cause.mechanism == undefined_behaviour);
    if (!lines_say_it && !cause.files.empty()) {
      item("file", join(cause.files, ", ") + " (confirmed by mixing the two builds' objects)");
    }
  }

  void block(std::string_view text, std::size_t most_lines, std::string_view indent) {
    const auto lines = split_lines(text);
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
      line("{}{}", indent, lines[i]);
    if (lines.size() > most_lines)
      line("{}and {} more; --json has all", indent, lines.size() - most_lines);
  }

  void fix(const Cause& cause) {
    const Fix& fix = cause.fix;
    Strings steps;
    if (!fix.flags.empty() || !fix.drop.empty()) steps.push_back(edit_of('B', fix.flags, fix.drop));
    if (!fix.link_flags.empty()) {
      steps.push_back(fmt::format("add {} to B when linking", shell_join(fix.link_flags)));
    }
    if (!steps.empty()) item("fix", paint_(Ink::green, join(steps, " and ")) + " (verified)");
    if (fix.patch.empty()) return;
    item("patch",
         fmt::format("{} (verified{}{}, not applied)", fix.patch_summary, cause.in_b ? "" : " on A",
                     fix.patch_flags.empty() ? "" : " with " + shell_join(fix.patch_flags)));
    block(fix.patch, SIZE_MAX, "        ");
  }

  void cause(const Cause& cause) {
    const auto& known = plan::catalog().mechanisms;
    const std::string summary = known.contains(cause.mechanism)
                                    ? known.at(cause.mechanism).summary
                                    : "the code shows no known mechanism";
    const std::string heading =
        fmt::format("{}[{}]", cause.confirmed ? "cause" : "suspected", cause.mechanism);
    line("\n{}: {}", paint_(cause.confirmed ? Ink::red : Ink::yellow, heading),
         paint_(Ink::bold, summary + (cause.in_b ? "" : ", in A")));
    source(cause);
    if (!cause.flags.empty() || !cause.drop.empty()) {
      item("flags", edit_of('A', cause.flags, cause.drop) + ", and the difference starts");
    }
    moves(cause.outputs);
    if (!cause.evidence.empty()) item("evidence", cause.evidence);
    if (!cause.line_proof.empty()) item("proof", cause.line_proof);
    if (cause.instructions.changed()) {
      item("instructions", cause.instructions_isolated ? "- A, + A with those flags" : "- A, + B");
      block(code::render_diff(cause.instructions, {.paint = paint_, .changed_only = true}),
            longest_diff, "        ");
    }
    fix(cause);
  }

  void closing(const Explanation& explanation) {
    line("");
    const std::string note = paint_(Ink::cyan, "note:");
    if (const auto& agreement = explanation.agreement) {
      Strings edits{edit_of('A', agreement->a, {}), edit_of('B', agreement->b, {})};
      std::erase(edits, "");
      line("{} the two agree if you {} (verified)", paint_(Ink::green, "help:"),
           join(edits, " and "));
    }
    if (const Strings& files = explanation.narrowed_to; !files.empty()) {
      line("{} exchanging the objects of {} exchanges the two outputs", note,
           files.size() <= most_files_named ? join(files, ", ") : counted(files.size(), "file"));
    }
    if (explanation.masked.count > 0) {
      const Difference& first = explanation.masked.first.front();
      line("{} masked {} as timing or the like, the first at {}: {}", note,
           counted(explanation.masked.count, "number"), where(first),
           printable(trim(first.reference_line)));
    }
    if (explanation.unstable.count > 0 && explanation.verdict != undefined_behaviour)
      line("{} --ignore leaves out lines that are no results", note);
    for (const std::string& text : explanation.notes) line("{} {}", note, text);
    const bool good = explanation.verdict == "identical" || explanation.verdict == "explained";
    line("{} ({})", paint_(good ? Ink::green : Ink::yellow, explanation.verdict),
         counted(explanation.builds, "build"));
  }

  const Painter& paint_;
  std::string text_;
};

}  // namespace

std::string render_text(const Explanation& explanation, const Painter& paint) {
  return Page(paint).render(explanation);
}

}  // namespace fpmatrix::explain
