#include "driver/numerics/arrays/matlab_display.hpp"

#include <charconv>

#include "driver/numerics/arrays/cells.hpp"
#include "driver/numerics/arrays/number.hpp"

namespace fpmatrix::arrays {

std::optional<ColumnRange> parse_block_heading(std::string_view line) {
  line = trim(line);
  if (!line.starts_with("Column")) return std::nullopt;
  if (line.ends_with(':')) line.remove_suffix(1);
  const Cells words = split_cells(line, ' ');
  const bool is_single = words.size() == 2 && words[0] == "Column";
  const bool is_range = words.size() == 4 && words[0] == "Columns" &&
                        (words[2] == "through" || words[2] == "and" || words[2] == "to");
  const auto read = [](std::string_view word, std::size_t& column) {
    const char* end = word.data() + word.size();
    return std::from_chars(word.data(), end, column).ptr == end;
  };
  ColumnRange range;
  if ((is_single || is_range) && read(words[1], range.first) && read(words.back(), range.last)) {
    return range;
  }
  return std::nullopt;
}

std::optional<int> parse_common_factor(std::string_view line) {
  line = trim(line);
  if (!line.ends_with(" *")) return std::nullopt;
  const auto number = parse_number(trim(line.substr(0, line.size() - 1)));
  if (!number || number->imaginary || number->real.value <= 0) return std::nullopt;
  const Decimal factor = number->real.magnitude().trimmed();
  if (factor.digits != "1") return std::nullopt;
  return static_cast<int>(factor.last_place);
}

}  // namespace fpmatrix::arrays
