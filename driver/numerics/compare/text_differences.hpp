#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "driver/numerics/arrays/array.hpp"
#include "host_ref/linear/product.hpp"
#include "support/json.hpp"

// Compares what the arrays of doubles leave out, so that "identical" covers the whole of both
// files.
namespace fpmatrix::compare {

struct TextDifference {
  /// "line" for a title, header or comment, "label", "digits" for a number, or "nan" for its bits.
  /// The schema lists the further kinds that logs, variables and folders have.
  std::string kind;
  std::string place;                                ///< For example "line 3" or "[1, 4]".
  std::array<std::optional<std::string>, 2> texts;  ///< Unset for a file that has no such text.
};

/// Counts differences, and keeps the first few.
struct TextDifferences {
  static constexpr std::size_t most_kept = 10;

  std::size_t count = 0;
  std::vector<TextDifference> first;

  /// Calls `describe` only if its result is kept.
  template <class Describe>
  void add(Describe describe) {
    if (++count <= most_kept) first.push_back(describe());
  }
};

struct TextComparison {
  TextDifferences differing;  ///< These make the files different.
  TextDifferences ignored;    ///< These are only reported, such as the date in a title.
  /// The number of `differing` that are numbers whose doubles are equal, and the first one's place.
  std::size_t numbers = 0;
  linear::Place first_number;
  bool has_rounded_numbers = false;  ///< Whether a long number agrees only to the other's digits.
};

/// Compares titles, headers, comments and row labels.
void compare_captions(const arrays::Array& a, const arrays::Array& b, TextComparison& found);

/// Compares the digits that a double does not hold, wherever the doubles are equal.
void compare_long_numbers(const arrays::Array& a, const arrays::Array& b, TextComparison& found);

/// Reports NaNs of raw files that have different bits, as integers read with the wrong type do.
void compare_raw_nans(const arrays::Array& a, const arrays::Array& b, TextComparison& found);

/// Replaces each calendar date, with the time of day beside it, by a placeholder.
std::string without_dates(const std::string& text);

/// Returns the text as valid UTF-8, with a question mark for each control character.
std::string terminal_text(std::string_view text);
/// Returns text such as `line 3: "a" against "b"`, which is safe to show on a terminal.
std::string text_difference_words(const TextDifference& difference);
Json text_differences_json(const TextDifferences& differences);

/// Returns text such as "[3]" or "[1, 4].im".
std::string place_words(const linear::MatrixView& view, const linear::Place& place);

}  // namespace fpmatrix::compare
