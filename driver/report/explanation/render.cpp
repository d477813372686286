#include "driver/report/explanation/render.hpp"

#include <fmt/format.h>

#include "driver/attribute/program/wording.hpp"
#include "driver/code/syntax.hpp"
#include "driver/plan/catalog.hpp"
#include "driver/report/explanation/ranking_text.hpp"
#include "driver/report/explanation/significance_text.hpp"

namespace fpmatrix::explain {
namespace {

using program::OutputDifference;

constexpr std::size_t most_files_named = 4;
constexpr std::size_t outputs_shown = 3;
constexpr std::size_t longest_diff = 16;
constexpr std::size_t longest_patch = 20;
constexpr std::size_t screen_width = 100;
/// If all causes together have more lines than this, the lines are ranked and summarised.
constexpr std::size_t most_lines_in_full = 4;

std::string or_nothing(std::string_view text) {
  return text.empty() ? "(nothing)" : printable(text);
}

/// Shortens a line of output to `room` characters. If `number` would be cut off, the excerpt starts
/// shortly before it.
std::string around(std::string_view line, std::string_view number, std::size_t room) {
  line = trim(line);
  const std::size_t at = line.find(number);
  if (at == std::string_view::npos || at + number.size() <= room || at < room / 4) {
    return line.empty() ? "(nothing)" : printable(line, room);
  }
  return "..." + printable(line.substr(at - room / 4), room - 6);
}

std::string run_time_sentence(const WholeFix& fix) {
  const std::optional<RunTimes>& times = fix.run_times;
  if (!times) return "not measured, as " + fix.why_not_timed;
  const std::string figures = fmt::format("{:.3g} s against {:.3g} s, the best of {} runs each",
                                          times->fixed_seconds, times->b_seconds, times->runs);
  if (!times->is_clear) return fmt::format("no clear change in run time ({})", figures);
  return fmt::format("{:.2f} times B's run time ({})", times->fixed_seconds / times->b_seconds,
                     figures);
}

class Page {
 public:
  Page(const Painter& paint, bool can_resume) : paint_(paint), can_resume_(can_resume) {}

  std::string render(const Explanation& explanation) {
    side("A:", explanation.a, explanation.launches[0]);
    side("B:", explanation.b, explanation.launches[1]);
    has_builds_ = explanation.launches[0].command.empty();
    std::size_t lines = 0;
    for (const Cause& one : explanation.causes)
      lines += std::max(one.lines.size(), one.functions.size());
    is_folded_ = lines > most_lines_in_full;
    is_complete_ = explanation.complete;
    has_several_causes_ = explanation.causes.size() > 1;
    shows_outputs_ = explanation.differences.count + explanation.unstable.count > 0;
    if (explanation.differences.count > 0) {
      line("\n{}", differences_sentence(explanation.differences));
      whole_lines(explanation.differences, "A", "B");
    }
    if (explanation.unstable.count > 0 && !is_folded_) {
      line("\n{} from run to run of one build, so no flag is to blame",
           explanation.unstable.count == 1 ? "this result moves" : "these results move");
      whole_lines(explanation.unstable, "once", "then");
    }
    for (const Cause& one : explanation.causes) cause(one);
    if (explanation.fix) whole_fix(explanation);
    significance(explanation);
    closing(explanation);
    return text_;
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  void side(const char* name, const program::Build& build, const program::Launch& launch) {
    const std::string behind =
        launch.launcher.empty() ? "" : ", run behind " + shell_join(launch.launcher);
    line("{} {}", paint_(TextColour::bold, name),
         printable(side_text(build, launch) + behind, SIZE_MAX));
  }

  void item(std::string_view label, std::string_view text) {
    line("      {} {} {}", paint_(TextColour::blue, "="),
         paint_(TextColour::bold, fmt::format("{}:", label)), text);
  }

  void whole_lines(const Outputs& outputs, std::string_view first, std::string_view second) {
    const std::vector<OutputDifference>& listed =
        outputs.worst.empty() ? outputs.first : outputs.worst;
    std::size_t label = 12;
    for (const OutputDifference& one : listed) label = std::max(label, where(one).size());
    const std::size_t room = screen_width - std::min<std::size_t>(label + first.size() + 8, 50);
    Strings shown;
    std::size_t covered = 0;
    for (const OutputDifference& one : listed) {
      const bool on_a_line = one.place.line > 0;
      if (on_a_line && contains(shown, where(one))) {
        ++covered;
        continue;
      }
      if (shown.size() == (is_folded_ ? 2 : outputs_shown)) break;
      shown.push_back(where(one));
      ++covered;
      line("  {:<{}} {}  {}", where(one), label, first,
           paint_(TextColour::red, on_a_line ? around(one.reference_line, one.reference, room)
                                             : or_nothing(one.reference)));
      line("  {:<{}} {}  {}", "", label, second,
           paint_(TextColour::green,
                  on_a_line ? around(one.other_line, one.other, room) : or_nothing(one.other)));
    }
    if (covered < outputs.count) line("  and {} more", outputs.count - covered);
  }

  void moves(const Cause& cause) {
    const Outputs& outputs = cause.outputs;
    const std::vector<OutputDifference>& listed =
        outputs.worst.empty() ? outputs.first : outputs.worst;
    for (std::size_t i = 0; i < std::min(listed.size(), outputs_shown); ++i) {
      const OutputDifference& one = listed[i];
      const bool last = i + 1 == outputs_shown && outputs.count > outputs_shown;
      const std::string more = last ? fmt::format(", and {} more", outputs.count - i - 1) : "";
      if (cause.has_pairs_as_outputs) {
        item("prints", fmt::format("{} for the host and {} for the device, at {}{}", one.reference,
                                   one.other, where(one), more));
      } else {
        item("moves", fmt::format("{}, from {} to {}{}", where(one), or_nothing(one.reference),
                                  or_nothing(one.other), more));
      }
    }
  }

  void source(const Cause& cause) {
    const std::string arrow = paint_(TextColour::blue, "-->");
    for (const BlamedLine& blamed : cause.lines) {
      const bool reported = cause.mechanism == undefined_behaviour;
      line("     {} {}:{}{}{}", arrow, blamed.file, blamed.line,
           blamed.effect > 0 && cause.lines.size() > 1 && cause.ranked_by
               ? fmt::format(", which alone moves {} by {:.1e}", where(*cause.ranked_by),
                             *blamed.effect)
               : "",
           blamed.confirmed ? ""
           : reported       ? " (reported by a checker)"
                            : " (suspected)");
      if (blamed.text.empty()) continue;
      line("{} {}", paint_(TextColour::blue, fmt::format("{:>5} |", blamed.line)),
           printable(blamed.text));
    }
    Strings without_lines;
    for (const BlamedFunction& function : cause.functions) {
      const auto is_in_it = [&](const BlamedLine& one) { return one.function == function.name; };
      if (std::none_of(cause.lines.begin(), cause.lines.end(), is_in_it)) {
        without_lines.push_back(function.name);
      }
    }
    if (!without_lines.empty()) {
      item("functions", printable(join(without_lines, ", "), SIZE_MAX) +
                            (cause.binaries.empty() ? " (confirmed, but no line there is)" : ""));
    }
    const bool lines_say_it = !cause.lines.empty() && (cause.lines.front().confirmed ||
                                                       cause.mechanism == undefined_behaviour);
    if (!lines_say_it && !cause.files.empty()) {
      item("file", join(cause.files, ", ") + " (confirmed by mixing the two builds' objects)");
    }
  }

  void ranking(const Cause& cause) {
    const std::string indent(8, ' ');
    const std::size_t width = screen_width - indent.size();
    const std::size_t shown = has_several_causes_ ? 3 : 5;
    if (const std::string extent = extent_sentence(cause); !extent.empty()) {
      item("where", extent);
    } else if (!cause.files.empty()) {
      item("files", first_of(cause.files, most_files_named));
    }
    if (shows_effects(cause)) {
      item("lines",
           fmt::format("by how far each alone moves {}, relatively", where(*cause.ranked_by)));
    } else if (cause.ranked_by && !cause.lines.empty()) {
      item("lines", fmt::format("none was seen to move {} alone", where(*cause.ranked_by)));
    }
    for (const std::string& row : ranked_rows(cause, shown, width)) line("{}{}", indent, row);
    const Strings rest = folded_rows(cause, shown, has_several_causes_ ? 2 : 4, width - 6);
    for (const std::string& row : rest) {
      &row == rest.data() ? item(cause.lines.empty() ? "found" : "other", row)
                          : line("{}{:7}{}", indent, "", row);
    }
  }

  void block(std::string_view text, std::size_t most_lines, std::string_view indent) {
    const auto lines = split_lines(text);
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
      line("{}{}", indent, lines[i]);
    if (lines.size() > most_lines) {
      line("{}{} more lines are in --json", indent, lines.size() - most_lines);
    }
  }

  void patch(const Cause& cause) {
    const Fix& fix = cause.fix;
    if (fix.patch.empty()) return;
    const std::string needs = !fix.patch_flags.empty()
                                  ? "works only with " + shell_join(fix.patch_flags)
                              : cause.mechanism == undefined_behaviour ? "with it, the builds agree"
                              : has_several_causes_ ? "restores only this cause's outputs"
                                                    : "verified";
    item("patch",
         fmt::format("{} ({}{}; {}; not applied)", fix.patch_summary, needs,
                     cause.in_b ? "" : " on A",
                     fix.patch_covers_all ? "leaves no such instruction" : "holds for this input"));
    if (!is_folded_ && split_lines(fix.patch).size() <= longest_patch) {
      return block(fix.patch, longest_patch, "        ");
    }
    std::string edits;
    for (const std::string_view row : split_lines(fix.patch)) {
      if (row.size() > 1 && row.starts_with('+'))
        (edits += printable(row, screen_width - 11)) += '\n';
    }
    const auto rows = split_lines(edits);
    for (std::size_t i = 0; i < std::min(rows.size(), longest_patch / 2); ++i) {
      line("        {}", rows[i]);
    }
    line("        --patch FILE writes the whole patch");
  }

  void whole_fix(const Explanation& explanation) {
    const WholeFix& fix = *explanation.fix;
    line("\n{} {} (verified{})", paint_(TextColour::green, "fix:"),
         paint_(TextColour::bold, fix_sentence(fix)), has_several_causes_ ? " as a whole" : "");
    if (!fix.files.empty()) {
      item("scope",
           fmt::format("for this input, enough on {} (verified)", as_many_as_fit(fix.files, 48)));
    }
    if (explanation.complete) item("cost", run_time_sentence(fix));
  }

  void cause(const Cause& cause) {
    const auto& known = plan::catalog().mechanisms;
    const std::string summary = known.contains(cause.mechanism) ? known.at(cause.mechanism).summary
                                : is_complete_ ? "the code shows no known mechanism"
                                               : "the search ended before it was named";
    const std::string heading =
        fmt::format("{}[{}]", cause.confirmed ? "cause" : "suspected", cause.mechanism);
    line("\n{}: {}", paint_(cause.confirmed ? TextColour::red : TextColour::yellow, heading),
         paint_(TextColour::bold, summary + (cause.in_b ? "" : ", in A")));
    if (!is_folded_) source(cause);
    if (!cause.flags.empty() || !cause.drop.empty()) {
      item("flags", edit_sentence('A', cause.flags, cause.drop) + ", and the difference starts");
    }
    if (!cause.version_change.empty()) item("version", cause.version_change);
    if (!cause.settings.empty())
      item("settings", settings_sentence('A', cause.settings) + ", and the difference starts");
    // If there is only one cause, its outputs are already listed at the top of the page.
    if (!is_folded_ && (has_several_causes_ || !shows_outputs_)) moves(cause);
    if (!cause.evidence.empty())
      item("evidence", is_folded_ ? printable(cause.evidence, screen_width - 21) : cause.evidence);
    std::set<std::string> sentences;
    for (const LibraryCall& call : cause.calls) {
      const std::string sentence = call_sentence(call);
      if (sentences.insert(sentence).second)
        item("call", replace_all(sentence, "; ", ";\n              "));
    }
    if (is_folded_) ranking(cause);
    if (!cause.line_proof.empty() && !(cause.lines.empty() && cause.binaries.empty()) &&
        !(is_folded_ && has_several_causes_))
      item("proof", cause.line_proof);
    if (!cause.nearer.empty()) item("nearer", cause.nearer);
    if (cause.instructions.changed() && !is_folded_) {
      item("instructions", cause.instructions_isolated ? "- A, + A with those flags" : "- A, + B");
      block(code::render_diff(cause.instructions, {.paint = paint_, .changed_only = true}),
            longest_diff, "        ");
    }
    for (const std::string& text : cause.notes) item("note", text);
    if (has_several_causes_ && cause.fix.has_flags() && !is_folded_) {
      item("part of the fix", fix_sentence(cause.fix));
    }
    patch(cause);
  }

  void paragraph(const Paragraph& shown, TextColour colour) {
    line("{} {}", paint_(colour, shown.title + ":"), shown.text);
    for (const auto& [label, text] : shown.items) item(label, text);
  }

  void significance(const Explanation& explanation) {
    const auto& weighed = explanation.significance;
    if (!weighed || (explanation.differences.count == 0 && weighed->hidden == 0)) return;
    line("");
    paragraph(significance_paragraph(explanation, is_folded_),
              weighed->verdict == RoundingVerdict::within   ? TextColour::green
              : weighed->verdict == RoundingVerdict::beyond ? TextColour::red
                                                            : TextColour::yellow);
    if (explanation.trace && has_builds_)
      paragraph(trace_paragraph(*explanation.trace), TextColour::cyan);
  }

  void closing(const Explanation& explanation) {
    line("");
    const std::string note = paint_(TextColour::cyan, "note:");
    if (const auto& agreement = explanation.agreement) {
      Strings edits{edit_sentence('A', agreement->a, {}), edit_sentence('B', agreement->b, {})};
      std::erase(edits, "");
      line("{} the two agree if you {} (verified)", paint_(TextColour::green, "help:"),
           join(edits, " and "));
    }
    if (const Strings& files = explanation.narrowed_to;
        !files.empty() && (!explanation.fix || explanation.fix->files.empty())) {
      line("{} exchanging the objects of {} exchanges the two outputs", note,
           files.size() <= most_files_named ? join(files, ", ") : counted(files.size(), "file"));
    }
    if (explanation.masked.count > 0) {
      const OutputDifference& first = explanation.masked.first.front();
      line("{} masked {} as timing or the like, the first at {}: {}", note,
           counted(explanation.masked.count, "number"), where(first),
           printable(code::single_spaced(first.reference_line), 28));
    }
    if (explanation.unstable.count > 0 && is_folded_) {
      const OutputDifference& first = explanation.unstable.first.front();
      line("{} left out {} that {} from run to run, the first at {}: {}", note,
           counted(explanation.unstable.count, "output"),
           explanation.unstable.count == 1 ? "moves" : "move", where(first),
           printable(code::single_spaced(first.reference_line), 20));
    } else if (explanation.unstable.count > 0 && explanation.verdict != undefined_behaviour &&
               (explanation.verdict != "nondeterministic" || explanation.causes.empty())) {
      line("{} --ignore leaves out lines that are no results", note);
    }
    for (const std::string& text : explanation.notes) line("{} {}", note, text);
    const bool good = explanation.verdict == "identical" || explanation.verdict == "explained";
    if (!explanation.complete) {
      line("{} the search was ended early{}", note,
           can_resume_ ? "; with -o DIR, the same command goes on where it stopped" : "");
    } else if (can_resume_ && std::any_of(explanation.causes.begin(), explanation.causes.end(),
                                          [](const Cause& one) { return one.untried_lines > 0; })) {
      line("{} with -o DIR, each run of the same command tries more of the lines", note);
    }
    Strings extent;
    if (!explanation.complete) extent.emplace_back("incomplete");
    if (has_builds_) extent.push_back(counted(explanation.builds, "build"));
    line("{}{}", paint_(good ? TextColour::green : TextColour::yellow, explanation.verdict),
         extent.empty() ? "" : " (" + join(extent, ", ") + ")");
  }

  const Painter& paint_;
  std::string text_;
  bool can_resume_;
  bool has_builds_ = true;
  bool is_complete_ = true;
  bool is_folded_ = false;
  bool has_several_causes_ = false;
  bool shows_outputs_ = false;
};

}  // namespace

std::string render_text(const Explanation& explanation, const Painter& paint, bool can_resume) {
  return Page(paint, can_resume).render(explanation);
}

}  // namespace fpmatrix::explain
