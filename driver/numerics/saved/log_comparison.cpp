// Compares two logs line by line. It holds one pair of lines at a time.

#include "driver/numerics/logs/distance.hpp"
#include "driver/numerics/logs/fields.hpp"
#include "driver/numerics/logs/line_pairs.hpp"
#include "driver/numerics/saved/parts.hpp"

namespace fpmatrix::compare {
namespace {

using logs::NumberedLine;

/// Returns a log's lines, without the blank and the ignored ones.
class LogLines {
 public:
  LogLines(std::string_view text, const std::vector<UserPattern>& ignore)
      : rest_(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0)),
        ending_(has_text(text.substr(0, 1 << 20), "\n") || !has_text(text.substr(0, 1 << 20), "\r")
                    ? '\n'
                    : '\r'),
        ignore_(ignore) {}

  std::optional<NumberedLine> operator()() {
    while (!rest_.empty()) {
      const std::string_view whole = rest_.substr(0, rest_.find(ending_));
      rest_.remove_prefix(std::min(rest_.size(), whole.size() + 1));
      pages_.add(whole.size() + 1);
      ++number_;
      const std::string_view line = whole.substr(0, whole.size() - (whole.ends_with('\r') ? 1 : 0));
      if (!trim(line).empty() && !is_ignored(ignore_, line)) return NumberedLine{number_, line};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::size_t count() const {
    std::size_t count = 0;
    for (LogLines rest = *this; rest();) ++count;
    return count;
  }

 private:
  std::string_view rest_;
  char ending_;
  const std::vector<UserPattern>& ignore_;
  std::size_t number_ = 0;
  arrays::PageLimiter pages_;
};

/// Removes the sequences that colour text on a terminal, and makes no-break spaces plain.
std::string plain_line(std::string_view line) {
  std::string plain;
  for (std::size_t start = 0; (start = line.find("\x1b[")) != std::string_view::npos;) {
    const std::size_t end = line.find_first_not_of("0123456789;", start + 2);
    const bool is_colour = end != std::string_view::npos && (line[end] == 'm' || line[end] == 'K');
    plain += line.substr(0, is_colour ? start : start + 2);
    line.remove_prefix(is_colour ? end + 1 : start + 2);
  }
  return replace_all(plain.append(line), "\u00a0", " ");
}

/// Returns the part of a line around an offset.
std::string part_around(std::string_view line, std::size_t offset, std::size_t width) {
  const std::size_t start = line.size() > width ? offset - std::min(offset, width / 2) : 0;
  return fmt::format("{}{}{}", start > 0 ? "…" : "", trim(line.substr(start, width)),
                     start + width < line.size() ? "…" : "");
}

/// Returns whether the number is the digits after the comma in text such as 1,05.
bool may_follow_decimal_comma(std::string_view line, std::string_view number) {
  const std::size_t at = number.data() - line.data();
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  return at >= 2 && line[at - 1] == ',' && is_digit(line[at - 2]) && is_digit(number[0]) &&
         number.find('.') == std::string_view::npos;
}

class LogTally {
 public:
  explicit LogTally(const CompareRequest& request) : request_(request) {}

  Part part;

  void add(const NumberedLine* a, const NumberedLine* b) {
    ++part.lines;
    if (a == nullptr || b == nullptr) return add_text("line", a, b);
    if (a->text == b->text) return;
    const std::array dated = {plain_line(a->text), plain_line(b->text)};
    // Dates are compared apart, so that the seconds of a time stamp are not the worst number.
    const std::array texts = {without_dates(dated[0]), without_dates(dated[1])};
    const std::array fields = {logs::split_fields(texts[0]), logs::split_fields(texts[1])};
    const bool has_pairs = fields[0].numbers.size() == fields[1].numbers.size();
    if (!has_pairs || fields[0].shape != fields[1].shape) {
      add_text("line", a, b);
    } else if (texts != dated && dates_in(dated[0], fields[0]) != dates_in(dated[1], fields[1])) {
      add_text("date", a, b);
    }
    if (has_pairs) add_numbers(*a, *b, texts, fields);
  }

 private:
  static constexpr std::size_t most_lines_listed = 5;

  /// Returns the words and numbers of a line, without the numbers that lie outside its dates.
  static Strings dates_in(std::string_view line, const logs::Fields& outside) {
    const logs::Fields all = logs::split_fields(line);
    Strings dates = {all.shape};
    auto next = outside.numbers.begin();
    for (const std::string_view number : all.numbers) {
      if (next != outside.numbers.end() && *next == number) {
        ++next;
      } else {
        dates.emplace_back(number);
      }
    }
    return dates;
  }

  static std::string place_of(const NumberedLine* a, const NumberedLine* b) {
    if (a != nullptr && b != nullptr && a->number != b->number)
      return fmt::format("line {} of A, {} of B", a->number, b->number);
    return fmt::format("line {}", (a != nullptr ? a : b)->number);
  }

  void add_text(const char* kind, const NumberedLine* a, const NumberedLine* b) {
    part.other.add([&] {
      const std::size_t focus =
          a != nullptr && b != nullptr ? arrays::first_difference(a->text, b->text).value_or(0) : 0;
      TextDifference difference{kind, place_of(a, b)};
      if (a != nullptr) difference.texts[0] = part_around(a->text, focus, 1000);
      if (b != nullptr) difference.texts[1] = part_around(b->text, focus, 1000);
      return difference;
    });
  }

  void add_numbers(const NumberedLine& a, const NumberedLine& b,
                   const std::array<std::string, 2>& texts,
                   const std::array<logs::Fields, 2>& fields) {
    std::size_t worst = 0;
    DifferingNumber largest{.relative = -1};
    for (std::size_t k = 0; k < fields[0].numbers.size(); ++k) {
      const std::string_view x = fields[0].numbers[k];
      const std::string_view y = fields[1].numbers[k];
      if (x == y) continue;
      if (logs::same_number(x, y, request_.tolerance)) {
        // 1,05 is not 1,5.
        if (x.size() != y.size() && may_follow_decimal_comma(texts[0], x) &&
            may_follow_decimal_comma(texts[1], y) && (x[0] == '0' || y[0] == '0')) {
          add_text("line", &a, &b);
        } else if (request_.tolerance > 0 && !logs::same_number(x, y, 0)) {
          ++part.tolerated;
        }
        continue;
      }
      ++part.differing;
      const auto relative = logs::relative_difference(x, y);
      if (relative && std::abs(*relative) <= largest.size()) continue;
      worst = k;
      largest.relative = relative ? std::optional(std::abs(*relative)) : std::nullopt;
    }
    auto& listed = part.worst;
    const auto rank = std::partition_point(listed.begin(), listed.end(), [&](const auto& known) {
      return known.size() >= largest.size();
    });
    if (largest.size() < 0 || rank - listed.begin() == most_lines_listed) return;
    const std::string_view x = fields[0].numbers[worst];
    largest = printed_difference(x, fields[1].numbers[worst], request_.precision);
    if (may_follow_decimal_comma(texts[0], x))
      part.notes = {"a comma is read as a separator here, and not as a decimal mark"};
    largest.place = place_of(&a, &b);
    largest.line = part_around(texts[0], x.data() - texts[0].data(), 80);
    listed.insert(rank, std::move(largest));
    if (listed.size() > most_lines_listed) listed.pop_back();
  }

  const CompareRequest& request_;
};

}  // namespace

DifferingNumber printed_difference(std::string_view a, std::string_view b,
                                   const std::string& precision) {
  DifferingNumber number{.values = {std::string(a), std::string(b)}};
  if (const auto relative = logs::relative_difference(a, b)) number.relative = std::abs(*relative);
  const int printed = std::max(logs::significant_digits(a), logs::significant_digits(b));
  const int needed = std::max(logs::needed_digits(a), logs::needed_digits(b));
  const int of_float = logs::digits_for(host_ref::f32);
  // Fewer digits than these do not show whether a float or a double was printed.
  if (precision.empty() && printed < of_float - 1 && !logs::is_hex_float(a)) return number;
  // 1.5000000000000000 is a float too, but it was printed as a double.
  const bool is_padded = printed > of_float && needed <= of_float && !logs::is_hex_float(a);
  const host_ref::Format format = !precision.empty() ? arrays::element_type_named(precision).format
                                  : is_padded        ? host_ref::f64
                                                     : host_ref::f32;
  const bool fits_double = printed <= logs::digits_for(host_ref::f64) && !logs::is_hex_float(a);
  const auto distance = logs::distance(a, b, format, fits_double ? host_ref::f64 : host_ref::f80);
  constexpr double coarsest_digit = 10;
  if (!distance || distance->ulps == 0 || distance->resolution > coarsest_digit) return number;
  number.ulps = distance->ulps;
  number.precision = distance->format;
  number.ulps_are_estimated = distance->resolution > 1;
  return number;
}

Part compare_logs(const FilePair& files, const CompareRequest& request) {
  const std::vector<UserPattern> ignore = ignore_patterns(request.ignore);
  const LogLines a(files[0].bytes, ignore);
  const LogLines b(files[1].bytes, ignore);
  LogTally tally(request);
  logs::pair_lines(a, b, a.count() == b.count(),
                   [&](const NumberedLine* x, const NumberedLine* y) { tally.add(x, y); });
  if (tally.part.lines == 0 && !ignore.empty())
    tally.part.notes.emplace_back("--ignore left no line to compare");
  return tally.part;
}

}  // namespace fpmatrix::compare
