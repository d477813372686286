#pragma once

#include "driver/experiment/program/code_view.hpp"
#include "driver/experiment/program/program_experiments.hpp"
#include "driver/intervene/sums/additions.hpp"

namespace fpmatrix::experiment {

/// Identifies a sum in any build of the program.
struct SumPlace {
  /// The line of its additions. For those in a library's function, the user's lines that call it.
  pin::Lines lines;
  bool is_on_device = false;
  int bits = 0;

  bool operator==(const SumPlace&) const = default;
  bool operator<(const SumPlace& other) const {
    return std::tie(lines, is_on_device, bits) <
           std::tie(other.lines, other.is_on_device, other.bits);
  }
};

/// The additions at one place that carry a partial sum along.
struct Sum {
  Subset additions;
  /// These are known only on the host.
  std::uint64_t executions = 0;
  double largest = 0;
  bool is_parallel = false;  ///< On the device, whether it is atomic or in a library.
};

/// For some sums, the exponent of their grid or a Treatment.
using SumPlan = std::map<SumPlace, std::int32_t>;

struct SumRun {
  program::Run run;
  assembly::Terms terms;
  std::map<SumPlace, assembly::Terms> terms_by_sum;
  std::map<SumPlace, assembly::Sketch> partial_sums;
  /// False if some sum on the host ended far from its usual size, as when all its terms became 0.
  bool keeps_sizes = true;
};

/// A build whose sums can be made exact, on the host and on the GPU.
class ExactSums {
 public:
  /// Builds the recipe, and runs it once to find its sums. Throws Error, with the reason, if either
  /// fails.
  ExactSums(ProgramExperiments& experiments, CodeView& code, const Recipe& recipe);

  [[nodiscard]] const std::map<SumPlace, Sum>& sums() const { return sums_; }
  SumRun run(const SumPlan& plan, std::uint32_t seed, std::optional<program::Digits> digits = {});

 private:
  using Facts = std::vector<assembly::AdditionFacts>;

  void find_host_sums(CodeView& code);
  void find_device_sums(CodeView& code);
  program::Run run_host(const std::vector<std::int32_t>& treatments, std::uint32_t seed,
                        program::RunOptions options, Facts& facts);
  program::Variables device_variables(const SumPlan& plan, std::uint32_t seed);

  ProgramExperiments& experiments_;
  Recipe plain_;
  Recipe observed_;
  std::vector<assembly::Addition> additions_;  ///< Those of the host come first.
  Subset sources_;                             ///< That of each addition.
  std::size_t on_host_ = 0;
  std::map<std::size_t, std::string> ptx_;  ///< By source.
  std::map<SumPlace, Sum> sums_;
};

}  // namespace fpmatrix::experiment
