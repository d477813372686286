#pragma once

#include <optional>

#include "driver/numerics/noise/noise_floor.hpp"
#include "driver/subject/program/comparison.hpp"

// What `explain` says of a difference besides its cause: whether it matters, and where it starts.
namespace fpmatrix::explain {

using noise::RoundingVerdict;

/// One output, with its noise floor.
struct WeighedOutput {
  program::OutputDifference output;  ///< With all digits, if they could be seen.
  RoundingVerdict verdict = RoundingVerdict::within;
  bool is_number = true;  ///< If false, the fields below are not set.
  double difference = 0;
  double spread = 0;
  double spreads = 0;  ///< The difference, in spreads. It is infinite if an integer never moved.
  int trusted_digits = 0;
  noise::Tolerance tolerance;
};

/// Which build is nearer the result of the program in higher precision.
struct Nearer {
  std::size_t a = 0;  ///< The number of outputs in which A is.
  std::size_t b = 0;
  std::size_t undecided = 0;
  std::string why_not_known;  ///< Set if no output could be decided.
};

struct Significance {
  RoundingVerdict verdict = RoundingVerdict::unknown;
  std::string reason;
  int samples = 0;           ///< The perturbed runs that finished.
  bool is_of_b = false;      ///< True if B was perturbed, because A could not be.
  bool is_coarse = false;    ///< True if neighbouring operations shared a rounding direction.
  std::size_t compared = 0;  ///< The number of outputs that were weighed.
  std::size_t hidden = 0;    ///< How many of them differ only behind their printed digits.
  std::optional<WeighedOutput> worst;  ///< The output that decides the verdict.
  std::vector<WeighedOutput> outputs;  ///< In order. Of very many, the worst of each stretch.
  Strings findings;                    ///< What else the perturbed runs did, such as crash.
  std::optional<Nearer> nearer;
};

/// One execution of a line, in both builds.
struct TracePoint {
  std::string file;
  int line = 0;
  std::string text;
  std::uint64_t execution = 0;  ///< From 1.
  /// For a value, the two values. For a decision, the operation with its operands and outcome.
  std::string a;
  std::string b;
};

/// Where the runs of A and B part.
struct Divergence {
  std::optional<TracePoint> first_value;
  std::optional<TracePoint> first_decision;
  std::optional<TracePoint> growth;  ///< The line at which the gap grows most, with no values.
  double growth_factor = 0;
  std::string pattern;  ///< "drift", "cancellation", "amplification", "chaos", "decision" or empty.
  std::string summary;  ///< The pattern in a sentence.
  /// True if every operation was compared. Otherwise only those that both builds have were.
  bool is_exact = false;
  std::uint64_t operations = 0;
  std::string left_out;  ///< What was not traced, and why.
};

}  // namespace fpmatrix::explain
