// Reads a table of numbers from text. Only lines above the table are skipped, and the array's notes
// report that.

#include <algorithm>
#include <cmath>

#include "driver/numerics/arrays/cells.hpp"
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

/// Returns whether the cell is a number, a missing value or a malformed number, and so not a label.
bool is_value_like(std::string_view cell) {
  const auto digits =
      std::count_if(cell.begin(), cell.end(), [](char c) { return c >= '0' && c <= '9'; });
  return parse_number(cell) || is_missing_value(cell) || cell.starts_with("**") ||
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
  notes.emplace_back("read as two columns of integers, not one with decimal commas");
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
      : lines_(content_lines(text)), flat_(flat), array_(array) {
    unbracket(lines_, unbracketed_);
    delimiter_ = find_delimiter(lines_);
    if (delimiter_ == ',') delimiter_ = resolve_lone_commas(lines_, array.notes);
    find_table();
    for (std::size_t k = 0; k < first_; ++k) skip_title(k);
    for (std::size_t k = first_; k < lines_.size(); ++k) read_line(lines_[k]);
    if (survey_.ends_short() && lines_.back().text.end() == text.end()) {
      throw Error("line {} stops inside a number, with no line break: it is cut off",
                  lines_.back().number);
    }
    finish();
  }

 private:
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

  void skip_title(std::size_t index) {
    const TextLine& line = lines_[index];
    const Cells cells = cells_of(index);
    if (delimiter_ == ' ' && cells.size() == 2 && cells[1] == "*" && parse_number(cells[0])) {
      // MATLAB prints a common scale factor, a power of ten, above the table.
      scale_ = static_cast<int>(std::lround(std::log10(parse_number(cells[0])->real.value)));
      return;
    }
    if (is_block_heading(line)) return;
    const bool is_header = index == numbered_header_ || trim(line.text).ends_with(':') ||
                           (labels_ > 0 && cells[0].empty());
    const auto values = std::count_if(cells.begin(), cells.end(), is_value_like);
    const bool as_wide = cells.size() == cells_of(first_).size();
    if (!is_header && 2 * values >= std::ssize(cells) + (as_wide ? 0 : 2)) {
      const std::size_t column = count_labels(cells) - 1;
      refuse_cell(line.number, column, cells[column]);
    }
    if (as_wide && index + 1 == first_) array_.headings.assign(cells.begin(), cells.end());
    if (++titles_ <= 3) {
      array_.notes.push_back(fmt::format("line {} is skipped as a title or header", line.number));
    }
  }

  /// Recognises the "Columns 1 through 4" lines with which MATLAB and Octave split a wide matrix.
  static bool is_block_heading(const TextLine& line) {
    const Cells words = split_cells(line.text.substr(0, 40), ' ');
    return words.size() >= 2 && (words[0] == "Columns" || words[0] == "Column") &&
           words[1].find_first_not_of("0123456789:") == std::string_view::npos;
  }

  void read_line(const TextLine& line) {
    check_interrupt();
    if (is_block_heading(line)) {
      blocks_.emplace_back();
      return;
    }
    const Cells cells = split_cells(line.text, delimiter_);
    Block& block = blocks_.back();
    for (std::size_t column = labels_; column < cells.size(); ++column) {
      std::optional<Number> number = parse_number(cells[column]);
      if (!number) refuse_cell(line.number, column, cells[column]);
      complex_ |= number->imaginary.has_value();
      const double real = take(number->real, line);
      block.values.emplace_back(real, number->imaginary ? take(*number->imaginary, line) : 0);
    }
    if (block.rows++ == 0) std::tie(block.width, block.line) = std::pair(cells.size(), line.number);
    if (cells.size() == block.width || flat_) return;
    const bool cut = &line == &lines_.back() && cells.size() < block.width;
    throw Error("line {} has {}, but line {} has {}{}", line.number,
                counted(cells.size(), "column"), block.line, block.width,
                cut ? ": it is cut off or, if its lines only wrap, needs --shape" : "");
  }

  double take(Numeral& numeral, const TextLine& line) {
    if (numeral.mark != 0 && mark_ != 0 && numeral.mark != mark_) {
      throw Error(
          "line {} brings both points and commas into the numbers: save them without "
          "thousands separators",
          line.number);
    }
    if (numeral.mark != 0) mark_ = numeral.mark;
    if (scale_ != 0) {
      numeral.value *= std::pow(10.0, scale_);
      numeral.last_place += scale_;
    }
    survey_.add(numeral);
    return numeral.value;
  }

  void finish() {
    const std::size_t rows = flat_ && blocks_.size() == 1 ? 1 : blocks_[0].rows;
    std::vector<double> scalars;
    for (std::size_t row = 0; row < rows; ++row) {
      for (const Block& block : blocks_) {
        if (block.rows != blocks_[0].rows) throw Error("its last block of columns is cut off");
        const std::size_t width = block.values.size() / rows;
        for (std::size_t k = row * width; k < (row + 1) * width; ++k) {
          scalars.push_back(block.values[k].real());
          if (complex_) scalars.push_back(block.values[k].imag());
        }
      }
    }
    if (scalars.empty()) throw Error("it holds no numbers");
    if (labels_ > 0) array_.notes.emplace_back("the labels that start its rows are skipped");
    own_values(std::move(scalars), complex_, array_);
    survey_.describe(array_);
    mark_lossless_if_exact(array_.view);
    const std::size_t lines = blocks_[0].rows;
    const bool ragged =
        flat_ && array_.view.size() != lines * (blocks_[0].width - labels_) && blocks_.size() == 1;
    array_.reshape(ragged ? 1 : lines, array_.view.size() / (ragged ? 1 : lines),
                   linear::Order::row_major);
  }

  struct Block {
    std::size_t line = 0;
    std::size_t rows = 0;
    std::size_t width = 0;
    std::vector<std::complex<double>> values;
  };

  TextLines lines_;
  std::string unbracketed_;
  bool flat_;
  Array& array_;
  char delimiter_ = ' ';
  std::size_t first_ = 0;   ///< The index in `lines_` of the table's first line.
  std::size_t labels_ = 0;  ///< The number of label cells to skip at the start of each line.
  std::optional<std::size_t> numbered_header_;
  int titles_ = 0;
  int scale_ = 0;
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
