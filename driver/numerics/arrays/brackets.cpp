#include "driver/numerics/arrays/brackets.hpp"

#include <algorithm>

#include "driver/numerics/arrays/number.hpp"
#include "support/error.hpp"

namespace fpmatrix::arrays {
namespace {

constexpr std::size_t no_opening = std::string_view::npos;

/// Returns the position of an array's opening bracket, ignoring those in "time [s]" or "x[0]".
std::size_t find_opening(std::string_view line) {
  const std::size_t at = line.find('[');
  if (at == no_opening) return no_opening;
  const std::string_view before = trim(line.substr(0, at));
  const std::string_view after = trim(line.substr(at + 1));
  const bool introduced = before.empty() || before.ends_with('(') || before.ends_with('=') ||
                          before.ends_with(':') || before.ends_with("32") || before.ends_with("64");
  const bool numeric = after.empty() || after.starts_with('[') || after.starts_with('(') ||
                       parse_number(after.substr(0, after.find_first_of(" ,;]")));
  return introduced && numeric ? at : no_opening;
}

/// Removes what names an array's type from the end of the text, as in "x = array(" or "Float32".
std::string_view without_type_name(std::string_view text) {
  for (const std::string_view name : {"array(", "Array(", "matrix(", "tensor(", "Float32",
                                      "Float64", "ComplexF32", "ComplexF64"}) {
    if (text.ends_with(name)) return text.substr(0, text.size() - name.size());
  }
  return text;
}

/// Checks that the groups at each depth of brackets have the same number of members.
class Nesting {
 public:
  [[nodiscard]] std::size_t depth() const { return members_.size(); }

  void open() {
    if (!members_.empty()) ++members_.back();
    members_.push_back(0);
    lengths_.resize(std::max(lengths_.size(), depth()));
  }

  void close(std::size_t line) {
    if (members_.empty()) throw Error("line {} closes a bracket that is not open", line);
    std::optional<std::size_t>& length = lengths_[depth() - 1];
    is_ragged_ |= length && *length != members_.back();
    length = members_.back();
    members_.pop_back();
    groups_ += members_.empty();
  }

  [[nodiscard]] std::vector<std::size_t> outer_shape() const {
    if (lengths_.size() < 3) return {};
    if (is_ragged_) throw Error("its nested brackets do not all hold the same number of rows");
    std::vector<std::size_t> shape = {groups_};
    for (std::size_t k = 0; k + 1 < lengths_.size(); ++k) shape.push_back(*lengths_[k]);
    return shape;
  }

 private:
  std::vector<std::size_t> members_;  ///< The groups seen so far in each open group.
  std::vector<std::optional<std::size_t>> lengths_;
  std::size_t groups_ = 0;  ///< The number of outermost groups.
  bool is_ragged_ = false;
};

}  // namespace

std::vector<std::size_t> unbracket(TextLines& lines, std::string& buffer,
                                   std::vector<Caption>& captions) {
  const auto head_end = lines.begin() + std::min<std::ptrdiff_t>(std::ssize(lines), 20);
  const auto first = std::find_if(lines.begin(), head_end, [](const TextLine& line) {
    return find_opening(line.text) != no_opening;
  });
  if (first == head_end) return {};
  std::vector<std::size_t> numbers = {first->number};
  Nesting nesting;
  bool parenthesised = false;
  for (auto line = first; line != lines.end(); ++line) {
    if (nesting.depth() == 0 && find_opening(line->text) == no_opening &&
        !has_text(line->text, "dtype")) {
      throw Error("line {} follows an array in brackets, and is not part of it", line->number);
    }
    if (buffer.ends_with("\n ")) numbers.back() = line->number;
    std::string outside;
    for (const char letter : line->text) {
      if (letter == '[' && nesting.depth() == 0) {
        outside.resize(without_type_name(outside).size());
        outside += ' ';
      }
      if (letter == '[') nesting.open();
      if (letter == ']') nesting.close(line->number);
      if (letter == ']' || (letter == ';' && nesting.depth() > 0)) {
        buffer += '\n';
        numbers.push_back(line->number);
      } else if (nesting.depth() > 0) {
        if (letter == '(' || letter == ')') parenthesised = letter == '(';
        buffer += letter == '[' || (letter == ',' && !parenthesised) ? ' ' : letter;
      } else {
        outside += letter;
      }
    }
    buffer += ' ';
    if (!trim(outside).empty()) captions.push_back({line->number, std::string(trim(outside))});
  }
  if (nesting.depth() != 0) throw Error("its brackets do not close: it is cut off");
  lines.erase(first, lines.end());
  const auto rows = split(buffer, '\n');
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (!trim(rows[k]).empty()) lines.push_back({numbers[k], rows[k]});
  }
  return nesting.outer_shape();
}

}  // namespace fpmatrix::arrays
