#include "driver/experiment/program/all_digits.hpp"

#include "driver/subject/program/fields.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::experiment {
namespace {

using program::Comparison;
using program::Digits;
using program::Run;

/// Returns whether `wide` is the reference's output with more digits, and nothing else.
bool only_adds_digits(const Comparison& plain, const Run& wide, const Places& noise) {
  Places changed = program::places_of(program::except_at(plain.changes(wide), noise));
  if (!wide.finished) return changed.empty();
  plain.pair_numbers(wide, [&](const auto& place, std::string_view printed, std::string_view full) {
    const auto before = program::finite_value(printed);
    const auto after = program::finite_value(full);
    // %g prints a whole number without a point, and so does %.0f.
    const double last_digit = program::is_fractional(printed) ? program::last_digit_of(printed) : 1;
    if (before && after && std::fabs(*before - *after) <= last_digit) changed.erase(place);
  });
  return changed.empty();
}

bool has_wider_number(const Comparison& plain, const Run& wide) {
  constexpr int all_digits = 17;
  bool has_one = false;
  plain.pair_numbers(wide, [&](const auto&, std::string_view printed, std::string_view full) {
    has_one = has_one || (full.size() > all_digits && printed.size() <= all_digits);
  });
  return has_one;
}

}  // namespace

AllDigits::AllDigits(ProgramExperiments& experiments)
    : digits_(experiments.program().digits),
      of_a_(experiments.comparison()),
      of_b_(experiments.run_of(experiments.whole_b())),
      noise_(experiments.noise().incidental) {
  noise_.insert(experiments.noise().results.begin(), experiments.noise().results.end());
  if (digits_ == Digits::as_written && of_a_.reference().finished) widen(experiments);
}

void AllDigits::widen(ProgramExperiments& experiments) {
  const std::array executables{experiments.built(experiments.whole_a()).executable,
                               experiments.built(experiments.whole_b()).executable};
  const auto run = [&](std::size_t side, Digits digits) {
    return experiments.run(executables.at(side),
                           program::limits_from(experiments.slowest_run(), 20, 2),
                           {.digits = digits});
  };
  const auto compared = [&](const Run& reference) {
    return Comparison(reference, experiments.program().output_files,
                      experiments.comparison_options());
  };
  const std::array settings{Digits::in_streams, Digits::in_strings_too};
  std::array<Run, 2> of_a;
  parallel_for(2, experiments.parallel_runs(),
               [&](std::size_t k) { of_a.at(k) = run(0, settings.at(k)); });
  if (!only_adds_digits(of_a_, of_a[0], noise_)) return;
  // A program may read a string back, and compute with the digits that it finds there.
  const Comparison in_streams = compared(of_a[0]);
  const std::size_t chosen = only_adds_digits(in_streams, of_a[1], noise_) ? 1 : 0;
  // Nothing is added if all digits were there, or if the executable is static or 32-bit.
  if (!has_wider_number(of_a_, of_a[chosen])) return;
  Run of_b = of_b_.finished ? run(1, settings[chosen]) : of_b_;
  // B's outputs that move by themselves are in the same places only if it prints as many lines.
  const bool has_same_layout =
      !program::places_of(of_a_.changes(of_b_)).contains({0, 0, program::OutputPlace::line_count});
  if ((has_same_layout && !only_adds_digits(compared(of_b_), of_b, noise_)) ||
      (of_b_.succeeded && !has_wider_number(compared(of_b_), of_b)))
    return;
  digits_ = settings[chosen];
  of_a_ = compared(of_a[chosen]);
  of_b_ = std::move(of_b);
  // The hidden digits may move between runs where the printed ones do not.
  if (!changes(of_b_).empty() && !changes(of_a[1 - chosen]).empty())
    noise_.merge(program::places_of(of_a_.changes(run(0, digits_))));
}

Changes AllDigits::changes(const Run& run) const {
  return program::except_at(of_a_.changes(run), noise_);
}

Digits digits_that_can_be_shown(ProgramPair pair, const fs::path& scratch) {
  constexpr int enough_digits = 16;
  pair.saved_runs.clear();
  ProgramExperiments experiments(pair, scratch);
  const Digits digits = AllDigits(experiments).digits();
  const int printed =
      program::most_digits(experiments.comparison(), experiments.noise().incidental);
  if (digits == Digits::as_written && printed > 0 && printed < enough_digits) {
    throw Error(
        "the digits behind this program's output cannot be shown. That needs a dynamically linked "
        "64-bit program that prints with printf, iostreams or a Fortran format, and that does not "
        "read its own output");
  }
  return digits;
}

}  // namespace fpmatrix::experiment
