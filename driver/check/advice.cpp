#include "driver/check/advice.hpp"

#include <fmt/format.h>

#include <climits>

#include "driver/attribute/program/wording.hpp"
#include "driver/subject/program/fields.hpp"

namespace fpmatrix::check {
namespace {

constexpr std::size_t large_outputs = 1 << 20;

int most_digits_in(std::string_view line) {
  int most = 0;
  for (const std::string_view number : program::split_fields(line).numbers) {
    if (program::is_hex_float(number)) return INT_MAX;
    if (program::is_fractional(number)) most = std::max(most, program::significant_digits(number));
  }
  return most;
}

}  // namespace

bool holds_results(const RecordedOutputs& outputs) {
  return find_moves(outputs, outputs, {}).compared > 0;
}

bool has_masks(const RecordedOutputs& outputs) {
  return std::any_of(outputs.begin(), outputs.end(), [](const auto& output) {
    return std::any_of(output.second.begin(), output.second.end(),
                       [](const std::string& line) { return has_text(line, mask); });
  });
}

Strings advice_on_coverage(const Record& then, const ObservedBuild& now) {
  Strings uncovered;
  const auto masks_in = [](const std::string& line) {
    return line.size() - replace_all(line, mask, "").size();
  };
  for (const auto& [name, lines] : now.record.outputs) {
    if (!then.outputs.contains(name)) {
      uncovered.push_back(name);
      continue;
    }
    const Strings& recorded = then.outputs.at(name);
    for (std::size_t i = 0; !now.repeats.empty() && i < std::min(lines.size(), recorded.size());
         ++i) {
      if (masks_in(recorded[i]) > masks_in(lines[i]))
        uncovered.push_back(fmt::format("a steady number masked at {}:{}", name, i + 1));
    }
  }
  if (uncovered.empty()) return {};
  return {"recording again would also cover " + explain::first_of(uncovered, 3)};
}

Strings advice_on_recording(const ObservedBuild& seen, const Budget& budget) {
  Strings notes;
  Strings masked;
  std::size_t bytes = 0;
  int digits = 0;
  for (const auto& [name, lines] : seen.record.outputs) {
    for (const std::string& line : lines) {
      bytes += line.size();
      if (has_text(line, mask)) masked.push_back(line);
      if (!budget.formats.contains(name)) digits = std::max(digits, most_digits_in(line));
    }
  }
  if (!masked.empty()) {
    notes.push_back(fmt::format("timings or the like are masked on {}, the first: {}",
                                counted(masked.size(), "line"), trim(masked[0]).substr(0, 160)));
  }
  // %.17g drops trailing zeros, so a number with one digit too few is no sign of rounding.
  if (const int needed = digits_for(budget.format); digits > 0 && digits < needed - 1) {
    notes.push_back(fmt::format(
        "numbers have at most {}; a change in the last bits of an {} shows only with %.{}g or %a",
        counted(digits, "significant digit"), budget.format.name, needed));
  }
  if (std::any_of(seen.repeats.begin(), seen.repeats.end(), [&](const RecordedOutputs& repeat) {
        return find_moves(seen.record.outputs, repeat, {}).count > 0;
      })) {
    notes.emplace_back("results move between runs, within the budget, so recordings will differ");
  }
  if (bytes > large_outputs) {
    notes.push_back(fmt::format("the outputs take {} MiB; a smaller case makes a better baseline",
                                bytes >> 20));
  }
  return notes;
}

Strings advice_on_moves(const Moves& moves, const Budget& budget) {
  if (budget.ulps == 0 || !budget.formats.empty()) return {};
  Strings notes;
  bool all_close_as_floats = budget.format.significand_bits > host_ref::f32.significand_bits;
  for (const Move& move : moves.first) {
    const auto as_float =
        move.distance ? distance(move.before, move.after, host_ref::f32) : std::nullopt;
    all_close_as_floats &= as_float && as_float->format == "f32" && as_float->ulps <= budget.ulps &&
                           as_float->resolution <= 1;
    if (notes.empty() && move.distance &&
        move.distance->ulps <= budget.ulps + 1.5 * move.distance->resolution &&
        move.distance->resolution > 1) {
      notes.push_back(fmt::format(
          "{} has too few digits to tell whether it is within the budget: its last is worth {:.3g} "
          "ULP. Print with %.{}g or %a",
          move.place(), move.distance->resolution, digits_for(budget.format)));
    }
  }
  if (all_close_as_floats) {
    return {"if these are floats, they are within the budget; --precision f32 says that they are"};
  }
  return notes;
}

}  // namespace fpmatrix::check
