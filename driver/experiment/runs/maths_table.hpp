#pragma once

#include <memory>

#include "driver/experiment/program/program_experiments.hpp"
#include "kernels/runners/maths_calls.hpp"

namespace fpmatrix::experiment {

/// The first call from one place whose result differed from the recorded one.
struct DifferingCall {
  maths_calls::Call call;
  double recorded = 0;
  std::string symbol;  ///< As it was called, such as "sincos" or "_ZGVdN4v_exp".
  fs::path binary;
  std::int64_t return_address = 0;
};

/// The results of one run's maths calls, against which other runs are compared.
class MathsTable {
 public:
  explicit MathsTable(const fs::path& scratch);
  ~MathsTable();
  MathsTable(const MathsTable&) = delete;
  MathsTable& operator=(const MathsTable&) = delete;

  /// Each of these sets the table up for the next run, and returns that run's options.
  program::RunOptions recording();
  program::RunOptions taking_all_results();
  /// `calls` are indices into differing_calls().
  program::RunOptions taking_results_of(const Subset& calls);

  [[nodiscard]] bool is_full() const { return table_->calls >= maths_calls::Table::most_calls; }
  [[nodiscard]] std::vector<DifferingCall> differing_calls() const;
  /// Returns the first recorded calls of each function.
  [[nodiscard]] std::vector<maths_calls::Call> samples() const;

 private:
  [[nodiscard]] program::RunOptions options() const;

  fs::path file_;
  maths_calls::Table* table_;
};

/// Returns the name in C, such as "expf".
std::string name_of(const maths_calls::Call& call);
/// Returns the correctly rounded result, or nothing if MPFR is missing.
std::optional<double> correctly_rounded(const maths_calls::Call& call);

}  // namespace fpmatrix::experiment
