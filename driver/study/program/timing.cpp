#include "driver/study/program/timing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "support/minimise.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::study {
namespace {

constexpr int fewest_turns = 3;
constexpr int most_turns = 25;
/// After the first turns, no new one begins once timing has taken this long.
constexpr double usual_seconds = 30;

/// Returns the executables that need another run.
Subset undecided(const std::vector<Timing>& timings, const std::vector<bool>& strict, int turns) {
  constexpr double clearly_slower = 2;
  constexpr double narrow_enough = 1.02;
  double best = HUGE_VAL;
  for (std::size_t k = 0; k < timings.size(); ++k) {
    if (strict[k])
      best = std::min(best, turns < fewest_turns ? timings[k].seconds() : timings[k].high());
  }
  Subset contenders = all_parts(timings.size());
  std::erase_if(contenders, [&](std::size_t k) {
    return turns < fewest_turns ? timings[k].seconds() > clearly_slower * best
                                : timings[k].runs() < fewest_turns || timings[k].low() > best;
  });
  if (turns < fewest_turns) return contenders;
  Subset open = contenders;
  std::erase_if(open, [&](std::size_t k) {
    return timings[k].high() < narrow_enough * timings[k].low() ||
           std::none_of(contenders.begin(), contenders.end(), [&](std::size_t other) {
             return other != k && timings[k].overlaps(timings[other]);
           });
  });
  return open;
}

}  // namespace

void Timing::add(double seconds) {
  logarithms_.push_back(std::log(std::max(seconds, 1e-6)));
}

double Timing::seconds() const {
  return std::exp(std::accumulate(logarithms_.begin(), logarithms_.end(), 0.0) / runs());
}

double Timing::half_width() const {
  if (runs() < 2) return 0;
  const double mean = std::log(seconds());
  double squares = 0;
  for (const double value : logarithms_) squares += (value - mean) * (value - mean);
  // These are the 97.5% points of Student's distribution, by degrees of freedom.
  constexpr std::array points{12.71, 4.30, 3.18, 2.78, 2.57};
  const int degrees = runs() - 1;
  const double point =
      degrees <= std::ssize(points) ? points.at(degrees - 1) : 1.96 + 2.9 / degrees;
  return point * std::sqrt(squares / degrees / runs());
}

double Timing::low() const {
  return seconds() * std::exp(-half_width());
}

double Timing::high() const {
  return seconds() * std::exp(half_width());
}

Json Timing::json() const {
  return {{"seconds", seconds()}, {"low", low()}, {"high", high()}, {"runs", runs()}};
}

std::vector<Timing> time_in_turns(const std::vector<bool>& strict,
                                  const std::function<double(std::size_t)>& run,
                                  Deadline::Time deadline) {
  std::vector<Timing> timings(strict.size());
  const Deadline::Time usual_end = Deadline::after(usual_seconds);
  Progress progress("timing");
  Subset open = all_parts(strict.size());
  for (int turn = 1; !open.empty() && turn <= most_turns; ++turn) {
    // A machine that slows down or speeds up then treats all alike.
    if (turn % 2 == 0) std::reverse(open.begin(), open.end());
    for (std::size_t done = 0; const std::size_t k : open) {
      progress.set(done++, open.size(), fmt::format("turn {}", turn));
      timings[k].add(run(k));
    }
    if (std::chrono::steady_clock::now() >=
        (turn < fewest_turns ? deadline : std::min(deadline, usual_end)))
      break;
    open = undecided(timings, strict, turn);
  }
  return timings;
}

}  // namespace fpmatrix::study
