#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace fpmatrix::check {

/// A digest of the text, whatever its line ends.
std::string text_digest(std::string_view text);
/// The digest, a blank, and two characters for each line. It is enough to tell later which lines
/// have changed, with no copy of the text.
std::string fingerprint(std::string_view text);

/// Lines that stand in place of others. Both ranges are half open, and count from 0.
struct TextHunk {
  std::size_t old_begin = 0;
  std::size_t old_end = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The fewest lines to change, in order. Past some thousands of changes it gives one large hunk.
std::vector<TextHunk> find_hunks(const std::vector<std::string_view>& old,
                                 const std::vector<std::string_view>& now);
/// Between the texts of two fingerprints. Spacing within a line does not count.
std::vector<TextHunk> fingerprint_hunks(std::string_view old, std::string_view now);

}  // namespace fpmatrix::check
