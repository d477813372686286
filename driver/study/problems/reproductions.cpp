// Reproduces the four problems that are small enough to run as ordinary studies.
#include <cmath>
#include <complex>

#include "driver/numerics/compare/comparison.hpp"
#include "driver/study/kernel/result_json.hpp"
#include "driver/study/kernel/routine_json.hpp"
#include "driver/study/problems/studies.hpp"
#include "host_ref/inputs.hpp"
#include "support/resources.hpp"

namespace fpmatrix::problems {
namespace {

using study::rounded_measure;

std::vector<double> uniform_floats(long count, double low, double high) {
  const auto values =
      host_ref::f32.decode_all(host_ref::make_input(host_ref::f32, uniform(low, high), count, 1));
  return {values.begin(), values.end()};
}

constexpr long dot_rows = 64;
constexpr long dot_length = 256;

/// Returns inputs whose dot products are near zero, which random ones seldom are. The last two
/// terms of each row set its result to a magnitude from 1e-8 to 1, with alternating signs.
std::vector<double> dots_near_zero() {
  std::vector<double> data = uniform_floats((dot_rows + 1) * dot_length, -1, 1);
  double* x = &data[dot_rows * dot_length];
  x[dot_length - 2] = x[dot_length - 1] = 1;
  for (long row = 0; row < dot_rows; ++row) {
    const double size = std::pow(10.0, -8 + 8.0 * static_cast<double>(row) / (dot_rows - 1));
    double missing = row % 2 == 0 ? size : -size;
    for (long k = 0; k < dot_length; ++k) {
      double& element = data[row + k * dot_rows];
      if (k >= dot_length - 2) element = static_cast<float>(missing);
      missing -= element * x[k];
    }
  }
  return data;
}

Json decisions_near_zero(Studies& studies) {
  study::StudyRequest request = studies.request("strided-dot-near-zero", "strided-dot");
  request.kernels = {"strided_dot"};
  request.size = 16 * dot_length;
  request.given_inputs = dots_near_zero();
  Json json = studies.run(request).at(0);

  const std::vector<float> data(request.given_inputs.begin(), request.given_inputs.end());
  const verdict::Reference reference(
      linear::gemv(
          linear::matrix_view(data.data(), dot_rows, dot_length, linear::Order::column_major),
          linear::vector_view(&data[dot_rows * dot_length], dot_length)),
      1);
  const std::vector<std::size_t> unsafe = unsafe_decisions(reference, host_ref::f32, 0);
  Json outputs;
  for (Json& row : json["rows"]) {
    if (row["status"] != "ran") continue;
    const std::vector<float> output = output_of(request, row);
    row["wrong_decisions"] = Json::array();
    for (std::size_t k = 0; k < dot_rows; ++k) {
      const verdict::OutputError error =
          error_at(reference, linear::vector_view(output.data(), dot_rows, 2), host_ref::f32, k);
      if ((output[2 * k + 1] != 0) != (error.exact <= 0)) row["wrong_decisions"].push_back(k);
      outputs[k] = {{"exact", rounded_measure(error.exact)},
                    {"worst_case_bound", rounded_measure(error.worst_case_bound)},
                    {"unsafe", contains(unsafe, k)}};
    }
  }
  json["outputs"] = outputs;
  return json;
}

Json brief_side(const compare::ComparedFile& side) {
  Json json = study::brief_json(*side.verdict);
  for (const verdict::Hypothesis& hypothesis : side.verdict->hypotheses) {
    json["outputs_matched"] = hypothesis.outputs_matched;
  }
  return json;
}

/// Returns the error that each known bug would cause in the product of the two square complex
/// matrices in `data`.
Json bug_sizes(const std::vector<double>& data, std::size_t side, int jobs) {
  std::vector<std::complex<float>> numbers;
  for (std::size_t k = 0; k < data.size(); k += 2) numbers.emplace_back(data[k], data[k + 1]);
  const verdict::Reference reference(
      linear::gemm(linear::matrix_view(numbers.data(), side, side),
                   linear::matrix_view(&numbers[side * side], side, side)),
      jobs);
  Json json = Json::array();
  for (const verdict::FaultEffect& effect : fault_effects(reference)) {
    json.push_back({{"id", effect.id},
                    {"description", effect.description},
                    {"median_relative_error", rounded_measure(effect.median_relative_error)},
                    {"max_relative_error", rounded_measure(effect.max_relative_error)}});
  }
  return json;
}

}  // namespace

Json cube(Studies& studies) {
  study::StudyRequest request = studies.request("cube", "cube");
  request.kernels = {"cube", "cube_product_first", "cube_sum_first"};
  request.precisions = {"f64"};
  request.size = 1 << 16;
  return {{"cases", studies.run(request)}};
}

Json strided_dot(Studies& studies) {
  study::StudyRequest request = studies.request("strided-dot", "strided-dot");
  request.kernels = {"strided_dot"};
  request.precisions = {"f32", "f64", "f32-acc64"};
  request.size = 16 * dot_length;
  return {{"cases", studies.run(request)}, {"near_zero", decisions_near_zero(studies)}};
}

Json gram(Studies& studies) {
  const auto file = [](const std::string& name) {
    return resource_path("kernels/problems/gram-" + name + ".csv").string();
  };
  const compare::ArrayComparison reported = compare::compare_files(
      {.files = {file("cpu"), file("gpu")}, .operation = "gram", .inputs = {file("input")}});
  const auto& [cpu, gpu] = reported.sides;
  const linear::MatrixView& x = reported.inputs[0].view;

  study::StudyRequest request = studies.request("gram", "gram");
  request.kernels = {"gram"};
  request.size = 64 * static_cast<int>(x.rows);
  for (std::size_t k = 0; k < x.size(); ++k) {
    request.given_inputs.push_back(x.at(k % x.rows, k / x.rows));
  }
  Json json = studies.run(request).at(0);
  for (Json& row : json["rows"]) {
    if (row["status"] != "ran") continue;
    const std::vector<float> output = output_of(request, row);
    const verdict::ArrayDifference difference = verdict::measure_difference(
        linear::matrix_view(output.data(), x.columns, x.columns), gpu.array.view, host_ref::f32, 1);
    row["first_entry"] = output[0];
    row["entries_as_reported"] = difference.numbers - difference.differing;
  }
  return {{"reported", {{"cpu", brief_side(cpu)}, {"gpu", brief_side(gpu)}}}, {"case", json}};
}

Json complex_product(Studies& studies) {
  constexpr std::size_t side = 40;
  study::StudyRequest request = studies.request("complex-product", "complex-product");
  request.inputs = {resource_path("kernels/problems/complex_product.hpp")};
  request.given_inputs = uniform_floats(4 * side * side, 0, 1);

  study::StudyRequest saxpy = studies.request("saxpy", "saxpy");
  saxpy.kernels = {"saxpy"};
  return {{"case", studies.run(request).at(0)},
          {"bugs_on_positive_data", bug_sizes(request.given_inputs, side, studies.jobs())},
          {"bugs_on_signed_data",
           bug_sizes(uniform_floats(4 * side * side, -1, 1), side, studies.jobs())},
          {"saxpy", studies.run(saxpy).at(0)}};
}

}  // namespace fpmatrix::problems
