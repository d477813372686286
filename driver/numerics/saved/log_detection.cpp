#include "driver/numerics/saved/log_detection.hpp"

#include <cctype>

#include "driver/numerics/arrays/cells.hpp"
#include "driver/numerics/arrays/matlab_display.hpp"
#include "driver/numerics/logs/fields.hpp"
#include "support/error.hpp"

namespace fpmatrix::compare {
namespace {

/// Returns whether a line's shape has a word, other than those that stand for values in tables.
bool has_word(std::string_view shape) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
  for (auto at = shape.begin(); (at = std::find_if(at, shape.end(), is_letter)) != shape.end();) {
    // Spreadsheets and Microsoft's printf write #N/A and 1.#INF.
    const bool is_marked = at != shape.begin() && at[-1] == '#';
    const auto start = std::exchange(
        at, std::find_if(at, shape.end(), [&](char c) { return !is_letter(c) && c != '/'; }));
    const std::string word = lower_case({start, at});
    if (!is_marked &&
        !contains(
            split("np float int uint complex longdouble i j im na n/a null none missing − … ⋮",
                  ' '),
            word))
      return true;
  }
  return false;
}

}  // namespace

bool is_named_as_table(const arrays::FileBytes& file) {
  return contains(Strings{".csv", ".tsv"}, lower_case(fs::path(file.name).extension().string()));
}

bool is_log(const arrays::FileBytes& file) {
  std::vector<arrays::Caption> comments;
  bool has_heading = false;
  bool has_bare_row = false;
  bool is_delimited = is_named_as_table(file);
  for (const arrays::TextLine& line : arrays::content_lines(file.bytes, comments)) {
    if (arrays::parse_block_heading(line.text)) continue;
    if (has_word(logs::split_fields(line.text).shape)) {
      if (has_bare_row) return true;
      has_heading = true;
    } else {
      has_bare_row = true;
      is_delimited |= line.text.find_first_of(",;") != std::string_view::npos;
    }
  }
  return has_bare_row ? has_heading && !is_delimited : has_heading || !comments.empty();
}

bool is_large_log(const arrays::FileBytes& file) {
  constexpr std::size_t sample = 1 << 20;
  if (file.bytes.size() <= 8 * sample) return false;
  const arrays::FileBytes start{file.name, file.bytes.substr(0, file.bytes.rfind('\n', sample))};
  const auto count = [&](char bracket) {
    return std::count(start.bytes.begin(), start.bytes.end(), bracket);
  };
  // An array whose brackets are still open cannot be read without its end.
  if (start.bytes.size() > sample || (count('[') > count(']') && !has_text(start.bytes, "\x1b[")))
    return false;
  try {
    arrays::read_array(start, {.flat_text = true});
    return false;
  } catch (const Error&) {
    return is_log(start);
  }
}

}  // namespace fpmatrix::compare
