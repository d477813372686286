#include <algorithm>
#include <charconv>
#include <cmath>

#include "driver/numerics/compare/comparison.hpp"
#include "support/error.hpp"

namespace fpmatrix::compare {
namespace {

using arrays::Array;
using arrays::Encoding;
using MatrixSize = std::array<std::size_t, 2>;

MatrixSize parse_shape(const std::string& text) {
  const std::string plain = replace_all(replace_all(lower_case(text), "×", "x"), ",", "x");
  const auto lengths = split(plain, 'x');
  MatrixSize shape = {0, 1};
  for (std::size_t k = 0; k < lengths.size(); ++k) {
    const std::string_view length = trim(lengths[k]);
    const char* end = length.data() + length.size();
    if (k >= 2 || std::from_chars(length.data(), end, shape[k]).ptr != end || length.empty() ||
        shape[k] == 0) {
      throw Error("--shape takes ROWSxCOLUMNS, as in 64x32, not '{}'", text);
    }
  }
  return shape;
}

/// Reads the two results and then the inputs. Raw files take the stated types in order, and the
/// last type applies to any that remain.
std::vector<Array> read_all(const CompareRequest& request, const FilePair& results) {
  const std::vector<arrays::ElementType> types = stated_types(request);
  std::vector<arrays::FileBytes> files(results.begin(), results.end());
  for (const std::string& name : request.inputs) files.push_back(arrays::load_bytes(name));
  std::vector<Array> all;
  std::size_t raw_files = 0;
  for (const arrays::FileBytes& file : files) {
    arrays::ReadOptions options{.flat_text = !request.shape.empty()};
    if (!types.empty()) options.raw_type = types[std::min(raw_files, types.size() - 1)];
    all.push_back(arrays::read_array(file, options));
    raw_files += all.back().encoding == Encoding::raw;
  }
  return all;
}

/// Gives a shape to the files that have none of their own.
class Shaper {
 public:
  explicit Shaper(const CompareRequest& request)
      : operation_(request.operation),
        order_(request.order == "row" ? linear::Order::row_major : linear::Order::column_major) {
    if (!request.shape.empty()) stated_ = parse_shape(request.shape);
  }

  void shape_results(Array& a, Array& b, const std::vector<Array>& inputs) const {
    std::optional<MatrixSize> shape = stated_;
    for (const Array* array : {&a, &b}) {
      if (!shape && !is_flat(*array)) shape = {array->view.rows, array->view.columns};
    }
    if (!shape) shape = deduced_shape(a.view.size(), inputs);
    for (Array* array : {&a, &b}) {
      if (is_flat(*array)) lay_out(*array, *shape);
      if (array->is_vector()) lay_out(*array, {array->view.size(), 1});
    }
    const bool as_stated = !stated_ || (a.view.size() == (*shape)[0] * (*shape)[1] &&
                                        (a.is_vector() || a.view.rows == (*shape)[0]));
    if (!as_stated)
      throw Error("{} is {}, which is not the --shape given", a.name, a.describe_shape());
  }

  void shape_inputs(std::vector<Array>& inputs, const linear::MatrixView& result) const {
    if (operation_ == "gram" && is_flat(inputs[0])) {
      lay_out(inputs[0], {inputs[0].view.size() / result.columns, result.columns});
    }
    if (operation_ != "gemm" && operation_ != "gemv") return;
    if (is_flat(inputs[0])) lay_out(inputs[0], {result.rows, inputs[0].view.size() / result.rows});
    if (is_flat(inputs[1]))
      lay_out(inputs[1], {inputs[1].view.size() / result.columns, result.columns});
    // A file does not say whether a vector is a row or a column.
    const auto orient = [&](Array& array, std::size_t rows) {
      if (array.is_vector() && array.view.rows != rows) array.view = array.view.transposed();
    };
    if (inputs[0].is_vector() && !inputs[1].is_vector()) orient(inputs[0], 1);
    if (inputs[0].is_vector() && inputs[1].is_vector()) orient(inputs[0], result.rows);
    orient(inputs[1], inputs[0].view.columns);
  }

 private:
  [[nodiscard]] bool is_flat(const Array& array) const {
    return array.encoding == Encoding::raw ||
           (stated_ && array.encoding == Encoding::text && array.is_vector());
  }

  void lay_out(Array& array, const MatrixSize& shape) const {
    array.reshape(shape[0], shape[1], order_);
  }

  /// Deduces the result's shape from element counts alone. For gemm, mk × mn / kn is m².
  [[nodiscard]] MatrixSize deduced_shape(std::size_t size, const std::vector<Array>& inputs) const {
    auto square = static_cast<double>(size);
    if (operation_ == "gemm") {
      square *=
          static_cast<double>(inputs[0].view.size()) / static_cast<double>(inputs[1].view.size());
    } else if (operation_ != "gram") {
      return {size, 1};
    }
    const std::size_t rows = std::max(1L, std::lround(std::sqrt(square)));
    return {rows, size / rows};
  }

  std::string operation_;
  linear::Order order_;
  std::optional<MatrixSize> stated_;
};

void check_alike(const Array& a, const Array& b) {
  if (a.shape != b.shape) {
    const bool turned =
        std::equal(a.shape.begin(), a.shape.end(), b.shape.rbegin(), b.shape.rend());
    std::string hint = turned ? ": one may be transposed"
                       : a.view.size() == b.view.size()
                           ? ": --shape and --order lay out flat text"
                           : ": is one cut off, or has it an extra row or column?";
    for (const Array* array : {&a, &b}) {
      for (const std::string& note : array->notes)
        hint += fmt::format("\n  {}: {}", array->name, note);
    }
    throw UnlikeArrays(Error("the shapes differ: {} has {} and {} has {}{}", a.name,
                             a.describe_shape(), b.name, b.describe_shape(), hint),
                       {a.describe_shape(), b.describe_shape()});
  }
  if (a.headings != b.headings && std::is_permutation(a.headings.begin(), a.headings.end(),
                                                      b.headings.begin(), b.headings.end())) {
    const std::array headings = {join(a.headings, ", "), join(b.headings, ", ")};
    throw ReorderedColumns(Error("the columns are in different orders: {} has {}, and {} has {}",
                                 a.name, headings[0], b.name, headings[1]),
                           headings);
  }
  if (a.view.is_complex() != b.view.is_complex()) {
    const bool first = a.view.is_complex();
    throw UnlikeArrays(
        Error("{} is complex and {} is real", (first ? a : b).name, (first ? b : a).name),
        {first ? "complex" : "real", first ? "real" : "complex"});
  }
}

/// Returns the file's own precision, or else its inputs', or else the other file's. If none shows
/// one, text that fits f32 is taken as f32, whose error bounds are wider.
host_ref::Format precision_of(const Array& array, const Array& other,
                              const std::vector<Array>& inputs) {
  if (array.format) return *array.format;
  std::optional<host_ref::Format> widest;
  for (const Array& input : inputs) {
    if (input.format && (!widest || input.format->bytes > widest->bytes)) widest = input.format;
  }
  const host_ref::Format shown = widest.value_or(other.format.value_or(host_ref::f32));
  const bool needs_double =
      !array.fits_f32 && (array.encoding == Encoding::text || array.long_numbers);
  return shown.bytes == 8 || needs_double ? host_ref::f64 : host_ref::f32;
}

/// Returns whether reading both files as floats would make two unequal numbers equal.
bool floats_hide_difference(const Array& a, const Array& b) {
  if (!a.fits_f32 && !b.fits_f32) return false;
  for (std::size_t row = 0; row < a.view.rows; ++row) {
    for (std::size_t k = 0; k < a.view.columns * a.view.parts(); ++k) {
      const auto part = static_cast<int>(k % a.view.parts());
      const double x = a.view.at(row, k / a.view.parts(), part);
      const double y = b.view.at(row, k / a.view.parts(), part);
      if (x != y && static_cast<float>(x) == static_cast<float>(y)) return true;
    }
  }
  return false;
}

void assign_precisions(const CompareRequest& request, ArrayComparison& comparison) {
  auto& [a, b] = comparison.sides;
  a.precision = precision_of(a.array, b.array, comparison.inputs);
  b.precision = precision_of(b.array, a.array, comparison.inputs);
  if (const auto stated = stated_precision(request)) a.precision = b.precision = *stated;
  const auto settle = [](Array& array, bool single) {
    if (single || (array.format && array.format->bytes <= 4)) array.read_as_floats();
  };
  // 0.1 and 0.100000001 are the same float, but only if something shows that they are floats.
  const bool is_guess = request.precision.empty() && !a.array.format && !b.array.format;
  if (!is_guess || !floats_hide_difference(a.array, b.array)) {
    settle(a.array, a.precision.bytes <= 4);
    settle(b.array, b.precision.bytes <= 4);
  }
  for (Array& input : comparison.inputs) {
    settle(input, a.precision.bytes <= 4 && b.precision.bytes <= 4);
    if (!input.looks_rounded) input.view.digits = {};
  }
}

}  // namespace

std::vector<arrays::ElementType> stated_types(const CompareRequest& request) {
  std::vector<arrays::ElementType> types;
  const std::string& stated = request.types.empty() ? request.precision : request.types;
  for (const std::string_view name : split(stated, ',')) {
    if (!stated.empty()) types.push_back(arrays::element_type_named(std::string(trim(name))));
  }
  return types;
}

std::optional<host_ref::Format> stated_precision(const CompareRequest& request) {
  if (request.precision.empty()) return std::nullopt;
  const arrays::ElementType type = arrays::element_type_named(request.precision);
  if (type.integer != 0)
    throw Error("--precision takes f16, bf16, f32 or f64, not '{}'", request.precision);
  return type.format;
}

void check_operands(const CompareRequest& request) {
  if (request.files.size() != 2) {
    throw Error("compare takes two files, not {}; name them before --input", request.files.size());
  }
  if (request.operation.empty()) {
    if (!request.inputs.empty()) throw Error("--input needs --op, to say what was computed");
    return;
  }
  const std::size_t wanted = request.operation == "sum" || request.operation == "gram" ? 1 : 2;
  if (request.inputs.size() != wanted) {
    throw Error("--op {} needs {} after --input, not {}", request.operation,
                counted(wanted, "file"), request.inputs.size());
  }
}

ArrayComparison load_files(const CompareRequest& request, const FilePair& files) {
  const Shaper shaper(request);
  const std::vector<Array> all = read_all(request, files);
  ArrayComparison comparison{{ComparedFile{all[0]}, ComparedFile{all[1]}},
                             request.operation,
                             {all.begin() + 2, all.end()}};
  auto& [a, b] = comparison.sides;
  shaper.shape_results(a.array, b.array, comparison.inputs);
  check_alike(a.array, b.array);
  shaper.shape_inputs(comparison.inputs, a.array.view);
  assign_precisions(request, comparison);
  return comparison;
}

}  // namespace fpmatrix::compare
