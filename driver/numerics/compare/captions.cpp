// Compares the text around two tables, word by word.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "driver/numerics/arrays/number.hpp"
#include "driver/numerics/compare/text_differences.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::compare {
namespace {

using arrays::Array;
using arrays::Caption;

/// A caption without its separators, quotes and comment mark, and with one spelling of each number.
struct Wording {
  std::string text;
  std::string without_numbers;
  bool states_value = false;  ///< True for "steps = 12" or "energy 1.5", but not for "Run 7".
};

/// Returns the number that a word is. Identifiers such as 007 and 0e12 are not numbers.
std::optional<arrays::Numeral> numeral_in(std::string_view word) {
  const auto number = arrays::parse_number(word);
  if (!number || number->imaginary) return std::nullopt;
  const std::string_view text = number->real.text;
  const bool is_padded = text.size() > 1 && text[0] == '0' && number->real.mark == 0;
  return is_padded && !number->real.exact ? std::nullopt : std::optional(number->real);
}

std::string canonical_spelling(const arrays::Numeral& numeral) {
  if (std::isnan(numeral.value)) return "nan";
  return (std::signbit(numeral.value) ? "-" : "") +
         (std::isinf(numeral.value) ? "inf" : numeral.magnitude().canonical_text());
}

Wording wording_of(std::string_view text, bool is_comment, const Array& array) {
  const std::string_view ends = array.has_decimal_commas ? " \t;\"()[]=:" : " \t;\"()[]=:,";
  if (is_comment) text.remove_prefix(std::min(text.find_first_not_of("#%!/"), text.size()));
  Wording wording;
  std::string_view previous;
  bool ends_in_fraction = false;
  while (!text.empty()) {
    // NumPy's dtype is not compared, just as that of a .npy file is not.
    if (text.starts_with("dtype=")) {
      text.remove_prefix(std::min(text.find_first_of(ends, 6), text.size()));
      continue;
    }
    const std::string_view word =
        text.substr(0, std::max<std::size_t>(text.find_first_of(ends), 1));
    text.remove_prefix(word.size());
    if (word != "=" && word != ":" && has_text(ends, word.substr(0, 1))) continue;
    const auto numeral = numeral_in(word);
    // No word has a quote, so a number cannot be mistaken for one.
    wording.text += numeral ? '"' + canonical_spelling(*numeral) : std::string(word);
    wording.text += ' ';
    if (!numeral) wording.without_numbers.append(word).push_back(' ');
    ends_in_fraction = numeral && !numeral->is_integer();
    wording.states_value |= (numeral && previous == "=") || (ends_in_fraction && previous == ":");
    previous = word;
  }
  wording.states_value |= ends_in_fraction;
  return wording;
}

/// Returns whether four digits in the text, with no digit beside them, start with 19 or 20.
bool has_year(std::string_view text) {
  std::size_t digits = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] >= '0' && text[at] <= '9') {
      ++digits;
    } else if (std::exchange(digits, 0) == 4) {
      const std::string_view century = text.substr(at - 4, 2);
      if (century == "19" || century == "20") return true;
    }
  }
  return false;
}

struct WordedCaption {
  const Caption* caption = nullptr;
  Wording wording;
  Wording loose;  ///< Without dates, and in lower case.
};

std::vector<WordedCaption> worded_captions(const Array& array) {
  std::vector<WordedCaption> all;
  for (const Caption& caption : array.captions) {
    Wording wording = wording_of(caption.text, caption.is_comment, array);
    if (wording.text.empty()) continue;
    Wording loose = wording_of(lower_case(without_dates(caption.text)), caption.is_comment, array);
    all.push_back({&caption, std::move(wording), std::move(loose)});
  }
  return all;
}

/// Describes two captions. One of them may be null.
TextDifference caption_difference(std::string_view kind, const Caption* a, const Caption* b) {
  TextDifference difference{std::string(kind),
                            fmt::format("line {}", (a != nullptr ? a : b)->line)};
  if (a != nullptr && b != nullptr && a->line != b->line) {
    difference.place += fmt::format(" of A, line {} of B", b->line);
  }
  if (a != nullptr) difference.texts[0] = a->text;
  if (b != nullptr) difference.texts[1] = b->text;
  return difference;
}

/// Pairs the captions in order. The file with more of them passes over those that are unlike the
/// other file's next one.
void compare_lines(const Array& a, const Array& b, TextComparison& found) {
  const std::vector<WordedCaption> in_a = worded_captions(a);
  const std::vector<WordedCaption> in_b = worded_captions(b);
  const bool both_text = a.encoding == b.encoding;
  for (std::size_t i = 0, j = 0; i < in_a.size() || j < in_b.size();) {
    check_interrupt();
    const std::size_t left_in_a = in_a.size() - i;
    const std::size_t left_in_b = in_b.size() - j;
    const bool alike = left_in_a > 0 && left_in_b > 0 &&
                       in_a[i].loose.without_numbers == in_b[j].loose.without_numbers;
    if (left_in_a != left_in_b && !alike) {
      const bool is_in_a = left_in_a > left_in_b;
      const WordedCaption& lone = is_in_a ? in_a[i++] : in_b[j++];
      const bool is_result = both_text && lone.loose.states_value && !lone.caption->is_comment;
      (is_result ? found.differing : found.ignored).add([&] {
        return caption_difference("line", is_in_a ? lone.caption : nullptr,
                                  is_in_a ? nullptr : lone.caption);
      });
      continue;
    }
    const WordedCaption& x = in_a[i++];
    const WordedCaption& y = in_b[j++];
    const bool same_place = x.caption->rows_above == y.caption->rows_above;
    if (same_place && x.wording.text == y.wording.text) continue;
    const bool is_ignored = same_place && x.loose.text == y.loose.text;
    (is_ignored ? found.ignored : found.differing).add([&] {
      return caption_difference("line", x.caption, y.caption);
    });
  }
}

void compare_labels(const Array& a, const Array& b, TextComparison& found) {
  const auto label_at = [](const Array& array, std::size_t row) {
    return row < array.labels.size() ? &array.labels[row] : nullptr;
  };
  for (std::size_t row = 0; row < std::max(a.labels.size(), b.labels.size()); ++row) {
    const Caption* x = label_at(a, row);
    const Caption* y = label_at(b, row);
    const auto describe = [&] { return caption_difference("label", x, y); };
    if (a.labels.empty() || b.labels.empty()) return found.ignored.add(describe);
    const bool same = x != nullptr && y != nullptr &&
                      (x->text == y->text ||
                       wording_of(x->text, false, a).text == wording_of(y->text, false, b).text);
    if (!same) found.differing.add(describe);
  }
}

}  // namespace

// A time counts only beside a date, as it may otherwise be a duration.
std::string without_dates(const std::string& text) {
  if (!has_year(text)) return text;
  static const std::regex date = [] {
    const std::string month = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
    const std::string clock = R"((,? {1,2}| at |T)\d\d?:\d\d(:\d\d(\.\d{1,9})?)?( [AP]M|Z)?)";
    const std::string year = R"((19|20)\d\d)";
    return std::regex(
        fmt::format(R"(\b((Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{{0,6}},? )?)"
                    R"(({2}[-/]\d\d[-/]\d\d|\d\d?[./]\d\d?[./]{2}|\d\d?[- ]{0}[- ]{2}|)"
                    R"({0} {{1,2}}\d\d?({1}( [A-Z]{{3,4}})?)?,? {2})({1})?(?![.,]?\d))",
                    month, clock, year));
  }();
  return std::regex_replace(text, date, " <date> ");
}

void compare_captions(const Array& a, const Array& b, TextComparison& found) {
  compare_lines(a, b, found);
  compare_labels(a, b, found);
}

}  // namespace fpmatrix::compare
