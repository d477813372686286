#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace fpmatrix::check {

/// Returns a digest of the text. CRLF and LF line endings give the same digest.
std::string text_digest(std::string_view text);
/// Returns the text's digest, a space, and a two-character hash of each line. This is enough to
/// find later which lines have changed, without storing the text.
std::string fingerprint(std::string_view text);

/// A range of old lines and the new lines that replace it. Both are half open and count from 0.
struct TextHunk {
  std::size_t old_begin = 0;
  std::size_t old_end = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Returns the hunks of a minimal diff, in order. If that needs more than a few thousand edits,
/// returns one hunk that covers both texts.
std::vector<TextHunk> find_hunks(const std::vector<std::string_view>& old,
                                 const std::vector<std::string_view>& now);
/// Returns the hunks between the texts of two fingerprints. Whitespace within a line is ignored.
std::vector<TextHunk> fingerprint_hunks(std::string_view old, std::string_view now);

}  // namespace fpmatrix::check
