#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "driver/numerics/compare/comparison.hpp"

namespace fpmatrix::compare {
namespace {

using verdict::VerdictKind;

std::string table_row(std::string_view label, std::string_view text) {
  return fmt::format("  {:<15}{}\n", label, text);
}

std::string output_words(const linear::MatrixView& view, std::size_t output) {
  return place_words(view, linear::Product{{view}, {view}}.place_of(output));
}

std::string file_lines(std::string_view label, const arrays::Array& array,
                       std::string_view precision) {
  Strings facts = {array.describe_shape()};
  if (array.view.is_complex()) facts.emplace_back("complex");
  if (!precision.empty())
    facts.push_back(fmt::format("{}{}", array.format ? "" : "taken as ", precision));
  if (array.looks_rounded && array.view.digits.is_lossy()) {
    facts.push_back("text of " + counted(array.view.digits.significant, "digit"));
  }
  std::string text = fmt::format("{:<7}{}: {}\n", label, array.name, join(facts, ", "));
  for (const std::string& note : array.notes) text += fmt::format("       ({})\n", note);
  return text;
}

std::string histogram_words(const verdict::ArrayDifference& difference) {
  const auto& edges = host_ref::ulp_bin_edges;
  Strings bins;
  for (std::size_t k = 0; k < difference.ulp_histogram.size(); ++k) {
    if (difference.ulp_histogram[k] == 0) continue;
    bins.push_back(fmt::format("{} {} {}", difference.ulp_histogram[k],
                               k < edges.size() ? "≤" : ">", edges[std::min(k, edges.size() - 1)]));
  }
  return join(bins, ", ");
}

std::string difference_lines(const ArrayComparison& comparison, const Painter& paint) {
  const verdict::ArrayDifference& difference = comparison.difference;
  const std::string numbers = counted(difference.numbers, "number");
  if (difference.differing == 0) {
    const char* same = agreement_words(comparison.agreement());
    if (comparison.differs()) {
      return fmt::format("{}: only in the text around {}\n", paint(TextColour::yellow, "different"),
                         numbers);
    }
    const char* extent = comparison.text.ignored.count > 0 ? ", but for what is ignored below" : "";
    return fmt::format("{}{}: {}\n", paint(TextColour::green, same), extent, numbers);
  }
  std::string text = fmt::format("{}: {} of {}\n", paint(TextColour::yellow, "different"),
                                 difference.differing, numbers);
  if (difference.differing == comparison.text.numbers) return text;
  if (difference.tolerated > 0)
    text += table_row("tolerated", fmt::format("{} more", difference.tolerated));
  if (difference.max_ulp > 0) {
    text += table_row("ULPs", fmt::format("max {:.6g}, mean {:.3g} ({})", difference.max_ulp,
                                          difference.mean_ulp(), histogram_words(difference)));
    text += table_row("largest", fmt::format("{:.3g} absolute, {:.3g} relative",
                                             difference.max_absolute, difference.max_relative));
  }
  text += table_row("agreeing bits",
                    fmt::format("min {}, median {}, of {}", difference.min_bits(),
                                difference.median_bits(), comparison.precision().significand_bits));
  if (const auto& classes = difference.classes; classes.total() > 0) {
    text += table_row("special values",
                      fmt::format("{} differ in NaN, {} in infinity, {} in the sign of zero",
                                  classes.nan, classes.infinity, classes.signed_zero));
  }
  const linear::MatrixView& a = comparison.sides[0].array.view;
  const linear::MatrixView& b = comparison.sides[1].array.view;
  const auto [row, column, part] = difference.worst;
  text += table_row("worst", fmt::format("{}: {} against {}", place_words(a, difference.worst),
                                         value_words(a, a.at(row, column, part)),
                                         value_words(b, b.at(row, column, part))));
  for (const verdict::Pattern& pattern : comparison.patterns)
    text += table_row("pattern", pattern.description);
  return text;
}

/// Quotes a text, or the part of a long one that is near `focus`.
std::string quoted_excerpt(const std::string& text, std::size_t focus) {
  constexpr std::size_t width = 80;
  const std::size_t start = text.size() > width && focus > width / 2 ? focus - width / 2 : 0;
  return terminal_text(dump_json((start > 0 ? "…" : "") + text.substr(start, width) +
                                 (start + width < text.size() ? "…" : "")));
}

std::string text_difference_lines(std::string_view label, const TextDifferences& differences) {
  std::string text;
  for (const TextDifference& difference : differences.first)
    text += table_row(label, text_difference_words(difference));
  const std::size_t more = differences.count - differences.first.size();
  return more == 0 ? text : text + table_row(label, fmt::format("and {} more", more));
}

std::string headline(const ComparedFile& side, const Painter& paint) {
  const verdict::Verdict& verdict = *side.verdict;
  if (verdict.kind == VerdictKind::not_rounding) return paint(TextColour::red, "not rounding");
  if (verdict.kind == VerdictKind::rounding) {
    return paint(TextColour::green,
                 fmt::format("consistent with rounding in {}", side.precision.name));
  }
  return paint(
      TextColour::yellow,
      fmt::format("consistent with a lower precision than {}: {}{} bits", side.precision.name,
                  verdict.bits_estimated ? "about " : "", verdict.significand_bits));
}

std::string verdict_lines(char letter, const ComparedFile& side, const Painter& paint) {
  const verdict::Verdict& verdict = *side.verdict;
  std::string text = fmt::format("\n{}: {}\n", letter, headline(side, paint));
  for (const verdict::Hypothesis& hypothesis : verdict.hypotheses) {
    text += table_row("hypothesis", fmt::format("{}: {}", paint(TextColour::bold, hypothesis.id),
                                                hypothesis.description));
  }
  if (!verdict.hypotheses.empty() && verdict.kind != VerdictKind::rounding) {
    text += table_row("reproduces", fmt::format("{} of {}", verdict.hypotheses[0].outputs_matched,
                                                counted(verdict.outputs, "output")));
  }
  text +=
      table_row("bounds", fmt::format("{} of {} beyond the worst case, {} beyond the probabilistic",
                                      verdict.beyond_worst_case, verdict.outputs,
                                      verdict.beyond_probabilistic));
  text += table_row(
      "error",
      fmt::format("{:.3g} normwise, at condition numbers of {:.3g} (median) to {:.3g}",
                  verdict.normwise_error, verdict.median_condition, verdict.max_condition));
  if (const verdict::OutputError& worst = verdict.worst; worst.error > 0) {
    text +=
        table_row("worst", fmt::format("{}: {} for {:.9g}, off by {:.3g} with a bound of {:.3g}",
                                       output_words(side.array.view, worst.output),
                                       value_words(side.array.view, worst.value), worst.exact,
                                       worst.error, worst.worst_case_bound));
  }
  for (const std::string& note : verdict.notes) text += table_row("note", note);
  return text;
}

std::string decision_lines(const Decisions& decisions, const linear::MatrixView& view) {
  const auto list = [&](const std::vector<std::size_t>& outputs, std::string_view what) {
    Strings places;
    for (std::size_t k = 0; k < std::min<std::size_t>(outputs.size(), 6); ++k)
      places.push_back(output_words(view, outputs[k]));
    if (outputs.size() > places.size()) places.emplace_back("…");
    return fmt::format("{} {}{}{}", outputs.size(), what, places.empty() ? "" : ": ",
                       join(places, " "));
  };
  std::string text = fmt::format("\nThe test <= {}\n", decisions.threshold);
  text += table_row("flipped", list(decisions.flipped, "between A and B"));
  if (!decisions.unsafe) return text;
  return text +
         table_row("unsafe",
                   list(*decisions.unsafe, "within the rounding bound of the threshold")) +
         table_row("not rounding",
                   list(decisions.flipped_outside_bound, "flipped outside that bound"));
}

}  // namespace

std::string value_words(const linear::MatrixView& view, double value) {
  return view.scalar == linear::Scalar::f32 ? fmt::format("{}", static_cast<float>(value))
                                            : fmt::format("{}", value);
}

const char* agreement_words(std::string_view agreement) {
  if (agreement == "within-tolerance") return "the same within the tolerance";
  return agreement == "same-digits" ? "the same to the digits printed" : "identical";
}

std::string terminal_text(std::string_view text) {
  const std::string valid = Json::parse(dump_json(text));
  std::string safe;
  for (const unsigned char byte : valid) {
    // U+0080 to U+009F are control characters too.
    const bool is_c1 = safe.ends_with('\xc2') && byte < 0xa0;
    if (is_c1) safe.pop_back();
    safe += is_c1 || byte < ' ' || byte == 0x7f ? '?' : static_cast<char>(byte);
  }
  return safe;
}

std::string text_difference_words(const TextDifference& difference) {
  const auto& [a, b] = difference.texts;
  if (!a || !b) {
    return fmt::format("{}: only {} has {}{}", difference.place, a ? 'A' : 'B',
                       difference.kind == "label" ? "a label such as " : "",
                       quoted_excerpt(a ? *a : *b, 0));
  }
  if (*a == *b)
    return fmt::format("{}: {} is at another row", difference.place, quoted_excerpt(*a, 0));
  const std::size_t focus =
      std::mismatch(a->begin(), a->end(), b->begin(), b->end()).first - a->begin();
  return fmt::format("{}: {}{} against {}", difference.place,
                     difference.kind == "nan" ? "NaNs with the bits " : "",
                     quoted_excerpt(*a, focus), quoted_excerpt(*b, focus));
}

std::string place_words(const linear::MatrixView& view, const linear::Place& place) {
  const char* part = !view.is_complex() ? "" : place.part == 0 ? ".re" : ".im";
  return view.columns == 1 ? fmt::format("[{}]{}", place.row, part)
                           : fmt::format("[{}, {}]{}", place.row, place.column, part);
}

std::string to_text(const ArrayComparison& comparison, const Painter& paint) {
  const auto& [a, b] = comparison.sides;
  std::string text =
      file_lines("A", a.array, a.precision.name) + file_lines("B", b.array, b.precision.name);
  for (const arrays::Array& input : comparison.inputs) text += file_lines("input", input, "");
  text += "\n" + difference_lines(comparison, paint);
  text += text_difference_lines("text", comparison.text.differing);
  text += text_difference_lines("ignored", comparison.text.ignored);
  if (a.verdict) text += verdict_lines('A', a, paint) + verdict_lines('B', b, paint);
  if (comparison.decisions) text += decision_lines(*comparison.decisions, a.array.view);
  for (const std::string& note : comparison.notes) text += fmt::format("\nnote: {}\n", note);
  if (!a.verdict && comparison.difference.differing > comparison.text.numbers) {
    text +=
        "\nhelp: add --op and --input to learn which is right, and whether rounding explains it\n";
  }
  return text;
}

}  // namespace fpmatrix::compare
