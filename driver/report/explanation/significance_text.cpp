#include "driver/report/explanation/significance_text.hpp"

#include <fmt/format.h>

#include "driver/attribute/program/wording.hpp"

namespace fpmatrix::explain {
namespace {

std::string noise_sentence(const WeighedOutput& worst) {
  const std::string digits =
      worst.trusted_digits == 0 ? "no digit" : counted(worst.trusted_digits, "digit");
  if (worst.spread == 0)
    return fmt::format("{} differs by {:.1e}, and is exact in A", where(worst.output),
                       worst.difference);
  return fmt::format("{} differs by {:.1e}; rounding spreads it by {:.1e} and leaves {}",
                     where(worst.output), worst.difference, worst.spread, digits);
}

/// Returns tolerances that pass every listed output: the largest relative one, and for the outputs
/// that are mostly noise the largest absolute one.
std::string tolerance_sentence(const Significance& significance) {
  std::array<const WeighedOutput*, 2> largest{};
  for (const WeighedOutput& output : significance.outputs) {
    const WeighedOutput*& known = largest[output.tolerance.is_relative ? 0 : 1];
    if (output.spread > 0 &&
        (known == nullptr || output.tolerance.amount > known->tolerance.amount))
      known = &output;
  }
  Strings parts;
  for (const WeighedOutput* output : largest) {
    if (output == nullptr) continue;
    parts.push_back(fmt::format("{} {:.1e}",
                                output->tolerance.is_relative ? "relative" : "absolute",
                                output->tolerance.amount));
  }
  if (parts.empty() || significance.compared == 1) return join(parts, "");
  return join(parts, " or ") + " passes them all; --json has one for each";
}

std::string place_of(const TracePoint& point) {
  return fmt::format("{}:{}", point.file, point.line);
}

}  // namespace

std::string rule_sentence(const Significance& significance) {
  return fmt::format("up to {} spreads is rounding, over {} is not; {} of {}, rounded at random{}",
                     noise::within_spreads, noise::beyond_spreads,
                     counted(significance.samples, "run"), significance.is_of_b ? "B" : "A",
                     significance.is_coarse ? " in groups" : "");
}

std::string nearer_sentence(const Nearer& nearer) {
  if (!nearer.why_not_known.empty()) return "not known: " + nearer.why_not_known;
  const std::size_t count = nearer.a + nearer.b + nearer.undecided;
  if (count == 1)
    return fmt::format("{} is nearer the result in long double", nearer.a > 0 ? 'A' : 'B');
  return fmt::format("of {} outputs, A is nearer the result in long double in {}, and B in {}",
                     count, nearer.a, nearer.b);
}

Paragraph significance_paragraph(const Explanation& answer, bool is_brief) {
  const Significance& significance = *answer.significance;
  Paragraph paragraph{significance.verdict == RoundingVerdict::within ? "within rounding"
                      : significance.verdict == RoundingVerdict::beyond
                          ? "beyond rounding"
                          : "rounding or not is unknown",
                      significance.reason};
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) paragraph.items.emplace_back(label, text);
  };
  const bool may_be_bug =
      answer.verdict != "explained" || std::any_of(answer.causes.begin(), answer.causes.end(),
                                                   std::mem_fn(&Cause::may_be_faulty_library));
  if (significance.verdict == RoundingVerdict::beyond && may_be_bug)
    paragraph.text += ", so look for a bug";
  if (const auto& worst = significance.worst) {
    if (worst->is_number) add("noise", noise_sentence(*worst));
    add("rule", rule_sentence(significance));
    add("tolerance", tolerance_sentence(significance));
  }
  for (const std::string& finding : significance.findings) add("warning", finding);
  if (const auto& nearer = significance.nearer;
      nearer && (!is_brief || nearer->why_not_known.empty()))
    add("truth", nearer_sentence(*nearer));
  return paragraph;
}

Paragraph trace_paragraph(const Divergence& trace) {
  Paragraph paragraph{"trace", trace.summary};
  const auto add = [&](const char* label, const std::optional<TracePoint>& point) {
    if (!point) return;
    const std::string start = fmt::format("{}, execution {}:", place_of(*point), point->execution);
    const std::string values = fmt::format("{} in A, {} in B", point->a, point->b);
    constexpr std::size_t room = 74;
    paragraph.items.emplace_back(
        label, start + (start.size() + values.size() < room ? " " : "\n          ") + values);
  };
  add("first value", trace.first_value);
  add("first decision", trace.first_decision);
  if (trace.growth) {
    paragraph.items.emplace_back("growth",
                                 fmt::format("most at {}, where the gap grows {:.2g} times",
                                             place_of(*trace.growth), trace.growth_factor));
  }
  if (!trace.is_exact && !paragraph.items.empty())
    paragraph.items.emplace_back("note", "only the operations that both builds have were compared");
  if (paragraph.text.empty()) {
    paragraph.text = !trace.left_out.empty() ? trace.left_out
                     : paragraph.items.empty()
                         ? "no operation that both builds have gives another result"
                         : "how the gap grows from here is not known";
  } else if (!trace.left_out.empty()) {
    paragraph.items.emplace_back("note", trace.left_out);
  }
  return paragraph;
}

}  // namespace fpmatrix::explain
