#include "driver/check/fingerprint.hpp"

#include <cctype>

#include "support/stored_digest.hpp"

namespace fpmatrix::check {
namespace {

using LineViews = std::vector<std::string_view>;

constexpr std::string_view code_letters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr long most_edits = 3000;

LineViews line_codes(std::string_view fingerprint) {
  LineViews codes;
  for (std::size_t at = fingerprint.find(' ') + 1; at + 2 <= fingerprint.size(); at += 2) {
    codes.push_back(fingerprint.substr(at, 2));
  }
  return codes;
}

/// The table of Myers's diff algorithm. For each number of edits d, it holds the furthest position
/// in `old` that is reached on each diagonal -d, -d+2, ..., d.
using Reaches = std::vector<std::vector<long>>;

bool arrives_by_insertion(const Reaches& reaches, long edits, long slot) {
  return slot == 0 || (slot < edits && reaches[edits - 1][slot - 1] < reaches[edits - 1][slot]);
}

std::vector<TextHunk> trace_back(const Reaches& reaches, long slot) {
  std::vector<TextHunk> hunks;
  for (long edits = std::ssize(reaches) - 1; edits > 0; --edits) {
    const bool inserts = arrives_by_insertion(reaches, edits, slot);
    if (!inserts) --slot;
    const std::size_t x = reaches[edits - 1][slot];
    const std::size_t y = x - (2 * slot - (edits - 1));
    const TextHunk edit{x, inserts ? x : x + 1, y, inserts ? y + 1 : y};
    if (hunks.empty() || hunks.back().old_begin != edit.old_end) hunks.push_back(edit);
    hunks.back().old_begin = x;
    hunks.back().begin = y;
  }
  return {hunks.rbegin(), hunks.rend()};
}

}  // namespace

std::string text_digest(std::string_view text) {
  return StoredDigest().add(replace_all(std::string(text), "\r\n", "\n")).hex();
}

std::string fingerprint(std::string_view text) {
  std::string print = text_digest(text) + " ";
  for (const std::string_view line : split_lines(text)) {
    std::string squeezed(line);
    std::erase_if(squeezed, [](unsigned char c) { return std::isspace(c) != 0; });
    const std::uint64_t code = StoredDigest().add(squeezed).value() % 4093;
    print += {code_letters[code / 64], code_letters[code % 64]};
  }
  return print;
}

std::vector<TextHunk> find_hunks(const LineViews& old, const LineViews& now) {
  Reaches reaches;
  for (long edits = 0; edits <= most_edits; ++edits) {
    reaches.emplace_back();
    for (long slot = 0; slot <= edits; ++slot) {
      long x = edits == 0                                   ? 0
               : arrives_by_insertion(reaches, edits, slot) ? reaches[edits - 1][slot]
                                                            : reaches[edits - 1][slot - 1] + 1;
      long y = x - (2 * slot - edits);
      while (x < std::ssize(old) && y < std::ssize(now) && old[x] == now[y]) ++x, ++y;
      reaches.back().push_back(x);
      if (x >= std::ssize(old) && y >= std::ssize(now)) return trace_back(reaches, slot);
    }
  }
  return {{0, old.size(), 0, now.size()}};
}

std::vector<TextHunk> fingerprint_hunks(std::string_view old, std::string_view now) {
  return find_hunks(line_codes(old), line_codes(now));
}

}  // namespace fpmatrix::check
