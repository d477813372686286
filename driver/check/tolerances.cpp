#include "driver/check/tolerances.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "driver/check/moves.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::check {

ToleranceMeter::ToleranceMeter(const RecordedOutputs& recorded) : recorded_(recorded) {
  for (const auto& [name, lines] : recorded) {
    auto& floors = floors_[name];
    for (const std::string& line : lines) {
      floors.emplace_back();
      for (const std::string_view number : masked_fields(line).numbers) {
        const bool is_finite = number != mask && program::finite_value(number);
        floors.back().emplace_back(is_finite ? program::double_of(number) : 0,
                                   is_finite ? program::last_digit_of(number) : 0);
      }
    }
  }
}

void ToleranceMeter::add(const RecordedOutputs& perturbed) {
  // No number is more than twice its size away from another.
  if (find_moves(recorded_, perturbed, {.tolerance = 2}).count > 0) {
    ++runs_with_other_text_;
    return;
  }
  ++samples_;
  for (const auto& [name, lines] : perturbed) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto before = masked_fields(recorded_.at(name)[i]).numbers;
      const auto after = masked_fields(lines[i]).numbers;
      for (std::size_t k = 0; k < before.size() && before.size() == after.size(); ++k) {
        const auto x = program::finite_value(before[k]);
        const auto y = program::finite_value(after[k]);
        if (x && y && before[k] != mask && after[k] != mask)
          floors_.at(name)[i][k].add(static_cast<double>(std::fabs(*x - *y)));
      }
    }
  }
}

RecordedOutputs ToleranceMeter::tolerances() const {
  RecordedOutputs all;
  for (const auto& [name, lines] : floors_) {
    for (const std::vector<noise::NoiseFloor>& line : lines) {
      Strings words;
      for (const noise::NoiseFloor& floor : line) {
        const auto [amount, is_relative] = floor.tolerance();
        words.push_back(amount < DBL_MIN
                            ? "exact"
                            : fmt::format("{}={:.1e}", is_relative ? "rel" : "abs", amount));
      }
      all[name].push_back(join(words, " "));
    }
  }
  return all;
}

Strings ToleranceMeter::notes() const {
  Strings notes{
      fmt::format("each number may move {} times as far as it did in {} with random rounding",
                  noise::within_spreads, counted(samples_, "run"))};
  std::size_t mostly_noise = 0;
  for (const auto& [name, lines] : floors_) {
    for (const auto& line : lines)
      mostly_noise += std::count_if(line.begin(), line.end(),
                                    [](auto& floor) { return floor.trusted_digits() < 2; });
  }
  if (mostly_noise > 0) {
    notes.push_back(fmt::format(
        "rounding leaves fewer than two digits of {}, in which only a gross bug will show",
        counted(mostly_noise, "number")));
  }
  if (runs_with_other_text_ > 0) {
    notes.push_back(
        fmt::format("rounding alone changed more than numbers in {}, so a correct build may fail; "
                    "--ignore leaves out such lines",
                    counted(runs_with_other_text_, "other run")));
  }
  return notes;
}

bool tolerates(std::string_view word, std::string_view before, std::string_view after) {
  const auto x = program::finite_value(before);
  const auto y = program::finite_value(after);
  const bool is_relative = code::take_prefix(word, "rel=");
  if (!x || !y) return false;
  // The sign of a zero that comes from x - x depends on the rounding too.
  if (!is_relative && !code::take_prefix(word, "abs=")) return word == "exact" && *x == *y;
  return std::fabs(*x - *y) <= program::double_of(word) * (is_relative ? std::fabs(*x) : 1);
}

}  // namespace fpmatrix::check
