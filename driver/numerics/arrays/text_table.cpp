// Reads a table of numbers from text. Whatever is not in the table becomes a caption or a label.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "driver/numerics/arrays/brackets.hpp"
#include "driver/numerics/arrays/cells.hpp"
#include "driver/numerics/arrays/matlab_display.hpp"
#include "driver/numerics/arrays/number.hpp"
#include "driver/numerics/arrays/readers.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::arrays {
namespace {

bool is_missing_value(std::string_view cell) {
  return cell.starts_with('#') ||
         contains(split("na n/a null none missing - ?", ' '), lower_case(cell));
}

/// Microsoft's printf rounds the letters of 1.#INF as if they were digits, to 1.#IO, 1.#J or 1.$.
bool is_rounded_microsoft_name(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  return cell.starts_with("1.#") || cell.starts_with("1.$");
}

/// Returns whether the cell is a number, a missing value or a malformed number, and so not a label.
bool is_value_like(std::string_view cell) {
  const auto digits =
      std::count_if(cell.begin(), cell.end(), [](char c) { return c >= '0' && c <= '9'; });
  return parse_number(cell) || is_missing_value(cell) || cell.starts_with("**") ||
         is_rounded_microsoft_name(cell) ||
         (2 * digits > std::ssize(cell) && std::count(cell.begin(), cell.end(), '-') < 2);
}

[[noreturn]] void refuse_cell(std::size_t line, std::size_t column, std::string_view cell) {
  const std::string place = fmt::format("line {}, column {}", line, column + 1);
  if (cell.empty()) throw Error("{} is empty: write nan for a missing value", place);
  const char* why = "is not a number";
  if (is_missing_value(cell)) {
    why = "is not a number: write nan for a missing value";
  } else if (cell.starts_with("**")) {
    why = "is Fortran's mark for a number too wide for its field";
  } else if (is_rounded_microsoft_name(cell)) {
    why = "is Microsoft's infinity or NaN, cut short: print more decimals";
  } else if (cell == "..." || has_text(cell, "…") || has_text(cell, "⋮")) {
    why = "shows that part of the array was left out: save it, as with np.savetxt or writedlm";
  } else if (has_text(cell, ",") && has_text(cell, ".")) {
    why = "has both a point and a comma: save it without thousands separators";
  } else if (std::count(cell.begin(), cell.end(), '.') > 1) {
    why = "has several points: are there thousands separators, or fields that run together?";
  }
  throw Error("{}: '{}' {}", place, cell.substr(0, 40), why);
}

/// Decides whether lines such as "0,5" hold two integers or one number with a decimal comma, and
/// returns the delimiter to use. Throws Error if that is ambiguous.
char resolve_lone_commas(const TextLines& lines, Strings& notes) {
  bool decimal = false;
  bool has_pair = false;
  const TextLine* doubtful = nullptr;
  for (const TextLine& line : lines) {
    const Cells cells = split_cells(line.text, ',');
    if (count_labels(cells) > 0) continue;
    const std::string_view text = trim(line.text);
    // A spreadsheet writes a whole number with no comma. A last line with no comma may be a
    // truncated row instead.
    if (text.find_first_not_of("-0123456789") == std::string_view::npos) {
      decimal |= &line != &lines.back();
      continue;
    }
    if (cells.size() != 2 || text.find_first_of(".\" ") != std::string_view::npos ||
        !parse_number(text)) {
      return ',';
    }
    has_pair = true;
    decimal |= cells[0] == "-0" || (cells[1].size() > 1 && cells[1].starts_with('0'));
    if (cells[1].size() >= cells[0].size() + 2) doubtful = &line;
  }
  if (decimal) {
    notes.emplace_back("read as one column with decimal commas");
    return ' ';
  }
  if (doubtful != nullptr) {
    throw Error(
        "line {}: '{}' may be two integers or have a decimal comma: write decimal points, or put a "
        "blank after the comma between columns",
        doubtful->number, trim(doubtful->text));
  }
  if (has_pair) notes.emplace_back("read as two columns of integers, not one with decimal commas");
  return ',';
}

/// Returns whether the cells from `first` on are 0, 1, 2, ..., as pandas labels unnamed columns.
bool counts_columns(const Cells& cells, std::size_t first) {
  for (std::size_t k = first; k < cells.size(); ++k) {
    if (cells[k] != std::to_string(k - first)) return false;
  }
  return true;
}

class TableReader {
 public:
  TableReader(std::string_view text, bool flat, Array& array)
      : lines_(content_lines(text, array.captions)), flat_(flat), array_(array) {
    const std::vector<std::size_t> outer_shape = unbracket(lines_, unbracketed_, array.captions);
    delimiter_ = find_delimiter(lines_);
    if (delimiter_ == ',') delimiter_ = resolve_lone_commas(lines_, array.notes);
    find_table();
    const std::size_t width = cells_of(first_).size();
    for (std::size_t k = 0; k < first_; ++k) read_title(k, width);
    for (std::size_t k = first_; k < lines_.size(); ++k) read_line(lines_[k]);
    if (survey_.ends_short() && lines_.back().text.end() == text.end()) {
      throw Error("line {} stops inside a number, with no line break: it is cut off",
                  lines_.back().number);
    }
    finish();
    if (!outer_shape.empty()) add_dimensions(outer_shape);
    place_captions();
  }

 private:
  struct Scalar {
    double value = 0;
    std::size_t spelling = 0;  ///< Its start in `long_numbers_`.
  };

  [[nodiscard]] Cells cells_of(std::size_t index) const {
    return split_cells(lines_[index].text, delimiter_);
  }

  /// Finds the table's first line: the first with only numbers or, failing that, with labels and
  /// then numbers.
  void find_table() {
    while (first_ < lines_.size() && count_labels(cells_of(first_)) > 0) ++first_;
    if (first_ == lines_.size()) return find_labelled_table();
    const Cells cells = cells_of(first_);
    if (first_ > 0 && delimiter_ != ' ') {
      const Cells header = cells_of(first_ - 1);
      const bool unnamed_index = header.size() == cells.size() && header[0].empty() &&
                                 (counts_columns(header, 1) || !parse_number(header.back()));
      if (unnamed_index) labels_ = 1;
    }
    if (cells.size() >= 3 && counts_columns(cells, 0) && first_ + 1 < lines_.size()) {
      const Cells next = cells_of(first_ + 1);
      const auto has_mark = [](std::string_view cell) {
        return cell.find_first_of(".,") < cell.size();
      };
      if (std::all_of(next.begin(), next.end(), has_mark)) numbered_header_ = first_++;
    }
  }

  void find_labelled_table() {
    if (lines_.empty()) throw Error("it holds no numbers");
    const Cells last = cells_of(lines_.size() - 1);
    labels_ = count_labels(last);
    const auto is_row = [&](const Cells& cells) {
      return cells.size() == last.size() && count_labels(cells) == labels_ && !cells[0].empty() &&
             labels_ < cells.size() &&
             std::none_of(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(labels_),
                          is_value_like);
    };
    if (!is_row(last)) refuse_cell(lines_.back().number, labels_ - 1, last[labels_ - 1]);
    for (first_ = 0; !is_row(cells_of(first_));) ++first_;
  }

  void read_title(std::size_t index, std::size_t table_width) {
    const TextLine& line = lines_[index];
    if (const auto power = parse_common_factor(line.text); power && long_numbers_->scale == 0) {
      long_numbers_->scale = *power;
      return;
    }
    if (const auto range = parse_block_heading(line.text); range && !blocks_[0].heading) {
      blocks_[0].heading = range;
      return;
    }
    const Cells cells = cells_of(index);
    const bool is_header = index == numbered_header_ || trim(line.text).ends_with(':') ||
                           (labels_ > 0 && cells[0].empty());
    const auto values = std::count_if(cells.begin(), cells.end(), is_value_like);
    const bool as_wide = cells.size() == table_width;
    if (!is_header && 2 * values >= std::ssize(cells) + (as_wide ? 0 : 2)) {
      const std::size_t column = std::max<std::size_t>(count_labels(cells), 1) - 1;
      refuse_cell(line.number, column, cells[column]);
    }
    if (as_wide && index + 1 == first_) array_.headings.assign(cells.begin(), cells.end());
    array_.captions.push_back({line.number, std::string(trim(line.text))});
    if (++titles_ <= 3) {
      array_.notes.push_back(fmt::format("line {} is read as a title or header", line.number));
    }
  }

  void read_line(const TextLine& line) {
    check_interrupt();
    if (const auto range = parse_block_heading(line.text)) {
      blocks_.push_back({.heading = range});
      return;
    }
    const Cells cells = split_cells(line.text, delimiter_);
    Block& block = blocks_.back();
    if (labels_ > 0) {
      const auto end = cells.begin() + static_cast<std::ptrdiff_t>(std::min(labels_, cells.size()));
      array_.labels.push_back({line.number, join(Strings(cells.begin(), end), " ")});
    }
    for (std::size_t column = labels_; column < cells.size(); ++column) {
      std::optional<Number> number = parse_number(cells[column]);
      if (!number) refuse_cell(line.number, column, cells[column]);
      complex_ |= number->imaginary.has_value();
      block.values.push_back({take(number->real, line),
                              number->imaginary ? take(*number->imaginary, line) : Scalar()});
    }
    if (block.rows++ == 0) std::tie(block.width, block.line) = std::pair(cells.size(), line.number);
    if (cells.size() == block.width || flat_) return;
    const bool cut = &line == &lines_.back() && cells.size() < block.width;
    throw Error("line {} has {}, but line {} has {}{}", line.number,
                counted(cells.size(), "column"), block.line, block.width,
                cut ? ": it is cut off or, if its lines only wrap, needs --shape" : "");
  }

  Scalar take(Numeral& numeral, const TextLine& line) {
    if (numeral.mark != 0 && mark_ != 0 && numeral.mark != mark_) {
      throw Error(
          "line {} brings both points and commas into the numbers: save them without "
          "thousands separators",
          line.number);
    }
    if (numeral.mark != 0) mark_ = numeral.mark;
    if (const int scale = long_numbers_->scale; scale != 0 && !numeral.text.empty()) {
      Decimal scaled = numeral.magnitude();
      scaled.last_place += scale;
      numeral.value =
          std::copysign(std::strtod(scaled.canonical_text().c_str(), nullptr), numeral.value);
      numeral.last_place += scale;
      if (std::isinf(numeral.value))
        throw Error("line {} has a number too large for a double", line.number);
    }
    survey_.add(numeral);
    if (!numeral.is_long()) return {numeral.value};
    return {numeral.value, long_numbers_->add((std::signbit(numeral.value) ? "-" : "") +
                                              std::string(numeral.text))};
  }

  void check_blocks() const {
    std::size_t columns = 0;
    for (const Block& block : blocks_) {
      if (block.rows != blocks_[0].rows) throw Error("its last block of columns is cut off");
      const std::size_t first = columns + 1;
      columns += block.width - labels_;
      if (blocks_.size() > 1 && block.values.size() != block.rows * (block.width - labels_)) {
        throw Error("the rows from line {} on differ in length", block.line);
      }
      if (block.heading && (block.heading->first != first || block.heading->last != columns)) {
        throw Error("line {} has columns {} to {}, but its heading says {} to {}", block.line,
                    first, columns, block.heading->first, block.heading->last);
      }
    }
  }

  void finish() {
    check_blocks();
    const std::size_t rows = flat_ && blocks_.size() == 1 ? 1 : blocks_[0].rows;
    const bool has_long_numbers = long_numbers_->spellings.size() > 1;
    std::vector<double> scalars;
    for (std::size_t row = 0; row < rows; ++row) {
      for (const Block& block : blocks_) {
        const std::size_t width = block.values.size() / rows;
        for (std::size_t k = row * width; k < (row + 1) * width; ++k) {
          for (int part = 0; part < (complex_ ? 2 : 1); ++part) {
            scalars.push_back(block.values[k][part].value);
            if (has_long_numbers) long_numbers_->starts.push_back(block.values[k][part].spelling);
          }
        }
      }
    }
    if (scalars.empty()) throw Error("it holds no numbers");
    if (has_long_numbers) array_.long_numbers = long_numbers_;
    array_.has_decimal_commas = mark_ == ',' && delimiter_ != ',';
    if (labels_ > 0) array_.notes.emplace_back("its rows start with labels");
    own_values(std::move(scalars), complex_, array_);
    survey_.describe(array_);
    mark_lossless_if_exact(array_.view);
    const std::size_t lines = blocks_[0].rows;
    const bool ragged =
        flat_ && array_.view.size() != lines * (blocks_[0].width - labels_) && blocks_.size() == 1;
    array_.reshape(ragged ? 1 : lines, array_.view.size() / (ragged ? 1 : lines),
                   linear::Order::row_major);
  }

  /// Unfolds the rows into the dimensions that nested brackets show.
  void add_dimensions(std::vector<std::size_t> shape) {
    const std::size_t rows =
        std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
    if (rows != array_.view.rows) throw Error("its nested brackets do not hold one row each");
    shape.push_back(array_.view.columns);
    std::erase(shape, 1);
    if (array_.view.columns == 1 && shape.size() > 1) {
      array_.reshape(rows / shape.back(), shape.back(), linear::Order::row_major);
    }
    array_.shape = shape;
  }

  void place_captions() {
    std::vector<Caption>& captions = array_.captions;
    std::stable_sort(
        captions.begin(), captions.end(),
        [](const Caption& one, const Caption& other) { return one.line < other.line; });
    const auto table = lines_.begin() + static_cast<std::ptrdiff_t>(first_);
    for (Caption& caption : captions) {
      const auto next = std::partition_point(
          table, lines_.end(), [&](const TextLine& line) { return line.number < caption.line; });
      caption.rows_above = next == lines_.end() ? Caption::below_table : next - table;
    }
  }

  struct Block {
    std::optional<ColumnRange> heading;
    std::size_t line = 0;
    std::size_t rows = 0;
    std::size_t width = 0;
    std::vector<std::array<Scalar, 2>> values;  ///< Real and imaginary parts.
  };

  TextLines lines_;
  std::string unbracketed_;
  bool flat_;
  Array& array_;
  char delimiter_ = ' ';
  std::size_t first_ = 0;   ///< The index in `lines_` of the table's first line.
  std::size_t labels_ = 0;  ///< The number of label cells at the start of each line.
  std::optional<std::size_t> numbered_header_;
  int titles_ = 0;
  std::shared_ptr<LongNumbers> long_numbers_ = std::make_shared<LongNumbers>();
  char mark_ = 0;
  bool complex_ = false;
  std::vector<Block> blocks_ = {{}};
  FormatSurvey survey_;
};

}  // namespace

void read_text(std::string_view bytes, bool flat, Array& array) {
  array.encoding = Encoding::text;
  const TableReader reader(bytes, flat, array);
}

}  // namespace fpmatrix::arrays
