#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace fpmatrix::logs {

struct NumberedLine {
  std::size_t number = 0;
  std::string_view text;
};

/// Returns the next line of a text, or nothing at its end. The lines must stay valid afterwards.
using NextLine = std::function<std::optional<NumberedLine>()>;
/// Receives a line of each text. One of them is null if the other has no partner.
using VisitLines = std::function<void(const NumberedLine* a, const NumberedLine* b)>;

/// Pairs the lines of two texts, in order if their counts are equal. Otherwise it pairs the nth
/// lines of each shape, so that a longer log of iterations does not shift the lines after it.
/// A text's lines without a partner are visited in order, once the other text has ended. Only the
/// lines that are waiting for a partner are held in memory.
void pair_lines(const NextLine& next_a, const NextLine& next_b, bool counts_are_equal,
                const VisitLines& visit);

}  // namespace fpmatrix::logs
