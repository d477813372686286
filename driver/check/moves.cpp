#include "driver/check/moves.hpp"

#include <fmt/format.h>
#include <array>

#include "driver/check/printout.hpp"
#include "driver/check/tolerances.hpp"

namespace fpmatrix::check {
namespace {

constexpr std::size_t moves_in_full = 10;
constexpr std::size_t longest_quote = 160;

/// Shortens text for quoting, and replaces control characters so that a program's output cannot
/// control the terminal.
std::string quotable(std::string_view text) {
  std::string safe(trim(text).substr(0, longest_quote));
  std::replace_if(
      safe.begin(), safe.end(), [](unsigned char c) { return c < ' '; }, '?');
  return text.empty() ? "(nothing)" : trim(text).size() > longest_quote ? safe + "..." : safe;
}

class MoveTally {
 public:
  explicit MoveTally(const Budget& budget) : budget_(budget) {}

  void output(const std::string& name, const Strings& before, const Strings& after,
              const Strings& tolerances) {
    const bool aligned = before.size() == after.size();
    if (!aligned) add({name, 0, counted(before.size(), "line"), counted(after.size(), "line")});
    for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
      tolerances_ = split(i < tolerances.size() ? tolerances[i] : std::string_view(), ' ');
      // After an inserted or removed line, the remaining lines are misaligned, so stop comparing.
      if (!line(name, static_cast<int>(i + 1), before[i], after[i]) && !aligned) break;
    }
  }

  [[nodiscard]] const Moves& moves() const { return moves_; }

 private:
  void add(const Move& move) {
    if (moves_.count++ < moves_in_full) moves_.first.push_back(move);
  }

  /// Compares one line. Returns false if the text around the numbers differs.
  bool line(const std::string& name, int number, std::string_view before, std::string_view after) {
    program::Fields old = masked_fields(before);
    program::Fields now = masked_fields(after);
    // A mask stands for a whole date too, or for the name of a month or a weekday.
    std::array<std::string, 4> texts;
    for (const int attempt : {0, 2}) {
      if (old.shape == now.shape || !(has_text(before, mask) || has_text(after, mask))) break;
      const auto undated = [&](std::string_view line) {
        return attempt == 0 ? without_dates(line) : program::without_date_words(line, mask);
      };
      old = masked_fields(texts[attempt] = undated(before));
      now = masked_fields(texts[attempt + 1] = undated(after));
    }
    if (old.shape != now.shape || old.numbers.size() != now.numbers.size()) {
      add({name, number, quotable(before), quotable(after)});
      return false;
    }
    for (std::size_t i = 0; i < old.numbers.size(); ++i) {
      if (old.numbers[i] == mask || now.numbers[i] == mask) continue;
      ++moves_.compared;
      if (program::same_number(old.numbers[i], now.numbers[i], 0)) continue;
      check_against_budget({name, number, std::string(old.numbers[i]), std::string(now.numbers[i])},
                           i < tolerances_.size() ? tolerances_[i] : "");
    }
    return true;
  }

  void check_against_budget(Move move, std::string_view tolerance) {
    const auto known = budget_.formats.find(move.output);
    move.distance = distance(move.before, move.after,
                             known == budget_.formats.end() ? budget_.format : known->second);
    if (move.distance &&
        (!moves_.furthest || move.distance->ulps > moves_.furthest->distance->ulps)) {
      moves_.furthest = move;
    }
    const bool within =
        (budget_.ulps > 0 && move.distance && move.distance->ulps <= budget_.ulps) ||
        program::same_number(move.before, move.after, budget_.tolerance) ||
        tolerates(tolerance, move.before, move.after);
    if (within) {
      ++moves_.tolerated;
    } else {
      add(move);
    }
  }

  const Budget& budget_;
  Moves moves_;
  std::vector<std::string_view> tolerances_;  ///< Those of the current line.
};

}  // namespace

program::Fields masked_fields(std::string_view line) {
  program::Fields fields;
  for (;;) {
    const std::size_t at = line.find(mask);
    const program::Fields piece = program::split_fields(line.substr(0, at));
    fields.shape += piece.shape;
    append(fields.numbers, piece.numbers);
    if (at == std::string_view::npos) return fields;
    fields.shape += program::number_mark;
    fields.numbers.emplace_back(mask);
    line.remove_prefix(at + mask.size());
  }
}

std::string Move::place() const {
  return line > 0 ? fmt::format("{}:{}", output, line) : output;
}

std::string Move::text() const {
  std::string values = fmt::format("{}: {} -> {}", place(), before, after);
  if (!distance) return values;
  return fmt::format("{} ({}{:.6g} ULP of {})", values, distance->resolution > 1 ? "about " : "",
                     distance->ulps, distance->format);
}

Moves find_moves(const RecordedOutputs& before, const RecordedOutputs& after, const Budget& budget,
                 const RecordedOutputs& tolerances) {
  MoveTally tally(budget);
  for (const auto& [name, lines] : after) {
    const auto old = before.find(name);
    tally.output(name, old == before.end() ? Strings() : old->second, lines,
                 tolerances.contains(name) ? tolerances.at(name) : Strings());
  }
  return tally.moves();
}

}  // namespace fpmatrix::check
