#include <set>

#include "driver/numerics/saved/parts.hpp"

namespace fpmatrix::compare {
namespace {

/// With its heading, the answer then fits on one screen.
constexpr std::size_t most_rows_of_parts = 20;

std::string labelled_row(const std::string& label, const std::string& text,
                         std::size_t width = 13) {
  return fmt::format("  {:<{}}  {}\n", label, width, terminal_text(text));
}

std::string other_words(const TextDifference& difference) {
  const auto& [a, b] = difference.texts;
  if (difference.kind == "presence")
    return fmt::format("only in {} ({})", a ? 'A' : 'B', a ? *a : *b);
  if (difference.kind == "type" || difference.kind == "shape")
    return fmt::format("the {}s differ: {} against {}", difference.kind, *a, *b);
  if (difference.kind == "bytes")
    return fmt::format("the bytes differ from {}, of {} and {}", difference.place, *a, *b);
  return text_difference_words(difference).substr(difference.place.empty() ? 2 : 0);
}

std::string count_words(const Part& part) {
  if (part.lines > 0)
    return counted(part.differing, "number") + " in " + counted(part.lines, "line");
  return fmt::format("{} of {}", part.differing, counted(part.numbers, "number"));
}

/// Returns the rows of one part among many.
Strings summary_rows(const Part& part) {
  Strings rows;
  if (!part.unread.empty()) rows.push_back("not read: " + part.unread);
  if (part.differing > 0 && part.numbers != 1) rows.push_back(count_words(part));
  if (!part.worst.empty()) {
    const DifferingNumber& worst = part.worst.front();
    rows.push_back((rows.empty() ? "" : worst.place + ": ") + number_words(worst));
  }
  if (part.other.count > 0) {
    const std::string more = fmt::format(", and {} more", part.other.count - 1);
    rows.push_back(other_words(part.other.first.front()) + (part.other.count > 1 ? more : ""));
  }
  append(rows, part.notes);
  return rows;
}

std::string rows_of_parts(const Parts& parts) {
  std::vector<std::pair<std::string, std::string>> rows;
  std::size_t left_out = 0;
  std::size_t width = 0;
  for (const Part& part : parts) {
    if (!part.differs() && part.unread.empty() && part.notes.empty()) continue;
    const Strings own = summary_rows(part);
    if (left_out > 0 || rows.size() + own.size() > most_rows_of_parts) {
      left_out += part.differs() || !part.unread.empty();
      continue;
    }
    std::string name = name_of(part);
    width = std::max(width, name.size());
    for (const std::string& text : own) rows.emplace_back(std::exchange(name, ""), text);
  }
  std::string text;
  for (const auto& [name, row] : rows)
    text += labelled_row(name, row, std::min<std::size_t>(width, 32));
  return left_out == 0 ? text : text + fmt::format("  and {} more, which --json lists\n", left_out);
}

std::string rows_of_log(const Part& log) {
  std::string text;
  for (const DifferingNumber& number : log.worst) {
    text += labelled_row(number.place, number_words(number));
    text += labelled_row("", "in: " + number.line);
  }
  for (const TextDifference& difference : log.other.first)
    text += labelled_row(difference.kind == "date" ? "date" : "text", other_words(difference));
  if (const std::size_t more = log.other.count - log.other.first.size(); more > 0)
    text += labelled_row("text", fmt::format("and {} more", more));
  for (const std::string& note : log.notes) text += labelled_row("note", note);
  return text;
}

/// Returns how much was compared, and how much of it differs.
std::string extent_words(const PartsComparison& comparison) {
  if (comparison.kind == PartsOf::logs) {
    const Part& log = comparison.parts.front();
    if (log.differing > 0) return count_words(log);
    return (log.differs() ? "only in the text of " : "") + counted(log.lines, "line");
  }
  const bool by_file = comparison.kind == PartsOf::folders;
  std::set<std::string_view> all;
  std::set<std::string_view> differing;
  for (const Part& part : comparison.parts) {
    const std::string_view name = by_file ? part.file : part.variable;
    if (by_file || !part.is_ignored) all.insert(name);
    if (part.differs()) differing.insert(name);
  }
  const std::string total = counted(all.size(), by_file ? "file" : "item");
  return differing.empty() ? total : fmt::format("{} of {}", differing.size(), total);
}

std::string closing_notes(const Parts& parts) {
  constexpr std::size_t most_named = 6;
  std::size_t tolerated = 0;
  Strings ignored;
  for (const Part& part : parts) {
    tolerated += part.tolerated;
    if (part.is_ignored) ignored.push_back(name_of(part));
  }
  std::string text;
  if (tolerated > 0)
    text += fmt::format("note: --tolerance covers {}\n", counted(tolerated, "difference"));
  if (const std::size_t count = ignored.size(); count > most_named) {
    ignored.resize(most_named);
    ignored.push_back(fmt::format("and {} more", count - most_named));
  }
  if (!ignored.empty()) text += fmt::format("note: --ignore left out {}\n", join(ignored, ", "));
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::string name_of(const Part& part) {
  const bool has_both = !part.file.empty() && !part.variable.empty();
  return terminal_text(part.file + (has_both ? ":" : "") + part.variable);
}

std::string ulp_words(const DifferingNumber& number) {
  if (!number.ulps) return "";
  return fmt::format("{}{:.6g} ULP{} of {}", number.ulps_are_estimated ? "about " : "",
                     *number.ulps, *number.ulps == 1 ? "" : "s", number.precision);
}

std::string number_words(const DifferingNumber& number) {
  std::string text = fmt::format("{} against {}", number.values[0], number.values[1]);
  if (number.relative.value_or(0) == 0) return text;
  if (number.ulps) text += ", " + ulp_words(number);
  return text + fmt::format(", {:.2g} relative", *number.relative);
}

std::string to_text(const PartsComparison& comparison, const Painter& paint) {
  const std::string verdict =
      comparison.differs() ? paint(TextColour::yellow, "different")
      : comparison.has_unread_parts()
          ? paint(TextColour::red, "not all read")
          : paint(TextColour::green, agreement_words(comparison.agreement()));
  return fmt::format("A      {}\nB      {}\n\n{}: {}\n{}{}", terminal_text(comparison.names[0]),
                     terminal_text(comparison.names[1]), verdict, extent_words(comparison),
                     comparison.kind == PartsOf::logs ? rows_of_log(comparison.parts.front())
                                                      : rows_of_parts(comparison.parts),
                     closing_notes(comparison.parts));
}

}  // namespace fpmatrix::compare
