#pragma once

#include <vector>

#include "driver/subject/kernel/kernel.hpp"
#include "support/json.hpp"

namespace fpmatrix::study {

/// Rounds to four significant digits. That is enough for an error measure, and keeps the file
/// small.
double rounded_measure(double value);

/// Holds one case's exact result and baseline, and measures outputs against them.
class ErrorMeter {
 public:
  ErrorMeter(const kernel::Case& instance, std::vector<long double> baseline);

  [[nodiscard]] host_ref::Accuracy accuracy(host_ref::Elements values) const;
  [[nodiscard]] Json accuracy_json(const host_ref::Accuracy& accuracy,
                                   host_ref::Elements values) const;
  [[nodiscard]] Json difference_json(host_ref::Elements values) const;

 private:
  [[nodiscard]] Json number_json(long double value) const;
  [[nodiscard]] Json input_json(long offset) const;
  [[nodiscard]] Json element_json(std::size_t index, host_ref::Elements values) const;

  const kernel::Case& instance_;
  host_ref::Format format_;
  std::string inputs_;
  std::vector<host_ref::ExactElement> exact_;
  std::vector<long double> baseline_;
};

}  // namespace fpmatrix::study
