#pragma once

#include "driver/experiment/program/all_digits.hpp"
#include "driver/numerics/noise/noise_floor.hpp"

namespace fpmatrix::explain {

/// Collects how far perturbed runs of one build move each output. Outputs are known by their places
/// in A's run.
class OutputNoise {
 public:
  struct Number {
    program::OutputPlace place;
    long double value;
    noise::NoiseFloor floor;
    double directed = 0;  ///< How far it moved with every rounding in one direction.
  };

  /// `unperturbed` is the build's ordinary run.
  OutputNoise(const experiment::AllDigits& outputs, const program::Run& unperturbed);

  void add(const program::Run& run, bool is_directed = false);

  /// Returns the number of runs with random rounding that ran to their end.
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] const std::vector<Number>& numbers() const { return numbers_; }
  /// Returns null if the place has no finite number.
  [[nodiscard]] const Number* number_at(const program::OutputPlace& place) const;

  /// These are for a change that has no size, such as one of text or to a NaN. The first returns
  /// whether some run made or undid that very change, and the second whether any changed the place.
  [[nodiscard]] bool has_crossed(const program::Change& change) const;
  [[nodiscard]] bool has_moved(const program::OutputPlace& place) const {
    return moved_.contains(place);
  }

  /// Returns sentences on the runs that failed, or that printed other text.
  [[nodiscard]] Strings findings() const;

 private:
  const experiment::AllDigits& outputs_;
  program::Changes own_changes_;
  std::string own_ending_;
  std::vector<Number> numbers_;
  std::set<program::Change> crossed_;
  program::Places moved_;
  int runs_ = 0;
  int samples_ = 0;
  std::map<std::string, int> failures_;  ///< By how the run ended.
  int runs_with_other_text_ = 0;
};

}  // namespace fpmatrix::explain
