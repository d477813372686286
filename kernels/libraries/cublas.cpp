// Computes the standard routines with cuBLAS. It is column-major, so a row-major product is
// computed as right' * left'.
#include <map>
#include <optional>

#include "cuda_library.hpp"

namespace fpmatrix::runner {
namespace {

// The values in cublas_api.h and library_types.h.
const std::map<std::string, int> math_modes = {
    {"CUBLAS_PEDANTIC_MATH", 2},
    {"CUBLAS_TF32_TENSOR_OP_MATH", 3},
};
/// Each compute type's value for float data, and then for double, which has no reduced formats.
const std::map<std::string, std::pair<int, int>> compute_types = {
    {"CUBLAS_COMPUTE_32F", {68, 70}},           {"CUBLAS_COMPUTE_32F_PEDANTIC", {69, 71}},
    {"CUBLAS_COMPUTE_32F_FAST_16F", {74, 70}},  {"CUBLAS_COMPUTE_32F_FAST_16BF", {75, 70}},
    {"CUBLAS_COMPUTE_32F_FAST_TF32", {77, 70}},
};
constexpr int complex_type_offset = 4;
constexpr int default_algorithm = -1;

class Cublas : public CudaLibrary {
 public:
  explicit Cublas(const Settings& settings) : cublas_(settings.file) {
    cublas_.check("cublasCreate_v2", &handle_);
    for (const std::string& flag : settings.flags) {
      if (math_modes.contains(flag)) {
        cublas_.check("cublasSetMathMode", handle_, math_modes.at(flag));
      } else {
        compute_type_ = compute_types.at(flag);
      }
    }
  }

  void compute() override {
    if (call_.routine.kind == Standard::dot) {
      dots();
    } else if (call_.routine.kind == Standard::gemv && !compute_type_) {
      gemv();
    } else {
      gemm();
    }
    cuda_.call("cuCtxSynchronize");
  }

 private:
  [[nodiscard]] std::string name(const char* routine) const {
    return std::string("cublas") + static_cast<char>(toupper(call_.letter())) + routine + "_v2";
  }

  void dots() const {
    cublas_.check("cublasSetPointerMode_v2", handle_, 1);
    for (long row = 0; row < call_.rows; ++row) {
      cublas_.check(name("dot"), handle_, static_cast<int>(call_.depth),
                    left_ + call_.bytes(row * call_.depth), 1, right_, 1,
                    result_ + call_.bytes(row));
    }
    cublas_.check("cublasSetPointerMode_v2", handle_, 0);
  }

  void gemv() const {
    const bool by_columns = call_.routine.column_major;
    const int height = static_cast<int>(by_columns ? call_.rows : call_.depth);
    const int width = static_cast<int>(by_columns ? call_.depth : call_.rows);
    cublas_.check(name("gemv"), handle_, by_columns ? 0 : 1, height, width, call_.scalar(1), left_,
                  height, right_, 1, call_.scalar(0), result_, 1);
  }

  /// Only cublasGemmEx takes a compute type, so a GEMV that has one also runs through here.
  void gemm() const {
    const int rows = static_cast<int>(call_.rows);
    const int depth = static_cast<int>(call_.depth);
    const int columns = call_.routine.columns;
    const int flip_right = call_.is_gram() ? 1 : 0;
    const int flip_left = call_.routine.column_major ? 1 : 0;
    const int right_leading = call_.is_gram() ? depth : columns;
    const int left_leading = call_.routine.column_major ? rows : depth;
    if (!compute_type_) {
      cublas_.check(name("gemm"), handle_, flip_right, flip_left, columns, rows, depth,
                    call_.scalar(1), right_, right_leading, left_, left_leading, call_.scalar(0),
                    result_, columns);
      return;
    }
    const int type = (call_.is_double ? 1 : 0) + (call_.parts() - 1) * complex_type_offset;
    cublas_.check(
        "cublasGemmEx", handle_, flip_right, flip_left, columns, rows, depth, call_.scalar(1),
        right_, type, right_leading, left_, type, left_leading, call_.scalar(0), result_, type,
        columns, call_.is_double ? compute_type_->second : compute_type_->first, default_algorithm);
  }

  SharedLibrary cublas_;
  Handle handle_ = nullptr;
  std::optional<std::pair<int, int>> compute_type_;
};

}  // namespace

std::unique_ptr<Library> open_cublas(const Settings& settings) {
  return std::make_unique<Cublas>(settings);
}

std::vector<Installation> describe_cublas(const std::string& file) {
  const SharedLibrary cublas(file);
  std::string version;
  for (int property = 0; property < 3; ++property) {
    int number = 0;
    cublas.check("cublasGetProperty", property, &number);
    version += (property > 0 ? "." : "") + std::to_string(number);
  }
  return {{version.substr(0, version.find('.')), version, "cuBLAS " + version,
           cublas.file_of("cublasGetProperty"), true}};
}

}  // namespace fpmatrix::runner
