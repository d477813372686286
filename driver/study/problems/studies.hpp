#pragma once

#include <vector>

#include "driver/study/request.hpp"
#include "support/json.hpp"

/// Reproduces five reported disagreements between CPU and GPU. docs/problems.md gives the method.
namespace fpmatrix::problems {

/// Runs ordinary studies, each in a folder of its own, and keeps what the pages need.
class Studies {
 public:
  Studies(fs::path folder, int jobs) : folder_(std::move(folder)), jobs_(jobs) {}

  /// Returns a request for variants/matrices/problems/MATRIX.json, with its output in FOLDER/NAME.
  [[nodiscard]] study::StudyRequest request(const std::string& name,
                                            const std::string& matrix) const;
  /// Runs the study. Returns its cases, each with a row for every variant of the matrix.
  Json run(const study::StudyRequest& request);
  /// Returns the machine and the compilers of the studies run so far.
  [[nodiscard]] const Json& setup() const { return setup_; }
  [[nodiscard]] int jobs() const { return jobs_; }

 private:
  fs::path folder_;
  int jobs_;
  Json setup_;
};

/// Reads the output of a row. The row must have run in f32.
std::vector<float> output_of(const study::StudyRequest& request, const Json& row);

Json cube(Studies& studies);
Json strided_dot(Studies& studies);
Json gram(Studies& studies);
Json complex_product(Studies& studies);
/// The sweep stops at the last size that is at most `largest`.
Json gemv_sweep(Studies& studies, long largest);

constexpr long largest_reported_size = 13245;

}  // namespace fpmatrix::problems
