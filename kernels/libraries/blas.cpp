// Computes the standard routines with any CBLAS that takes 32-bit integers.
#include <strings.h>

#include <sstream>

#include "../runners/shared_library.hpp"
#include "library.hpp"

namespace fpmatrix::runner {
namespace {

enum CblasConstant { row_major = 101, column_major = 102, as_it_is = 111, transposed = 112 };

/// Sets the variant's environment variables and loads the library. A BLAS reads them as it loads,
/// so each variant needs its own process.
SharedLibrary load_with_variables(const Settings& settings) {
  for (const std::string& flag : settings.flags) {
    const std::size_t equals = flag.find('=');
    setenv(flag.substr(0, equals).c_str(), flag.substr(equals + 1).c_str(), 1);
  }
  return SharedLibrary(settings.file);
}

class Blas : public Library {
 public:
  explicit Blas(const Settings& settings) : blas_(load_with_variables(settings)) {
    if (!blas_.has("openblas_get_corename")) return;
    // OpenBLAS caps the environment variable at the number of cores, but does not cap this call.
    if (const char* threads = getenv("OMP_NUM_THREADS")) {
      blas_.call<void>("openblas_set_num_threads", std::stoi(threads));
    }
    const char* asked = getenv("OPENBLAS_CORETYPE");
    const char* core = blas_.call<const char*>("openblas_get_corename");
    if (asked != nullptr && strcasecmp(asked, core) != 0) {
      throw std::runtime_error(std::string("this OpenBLAS runs ") + core + " code, not " + asked);
    }
  }

  void compute() override {
    if (call_.routine.is_complex) {
      gemm(call_.scalar(1), call_.scalar(0));
    } else if (call_.is_double) {
      compute_real<double>();
    } else {
      compute_real<float>();
    }
  }

 private:
  [[nodiscard]] std::string name(const char* routine) const {
    return std::string("cblas_") + call_.letter() + routine;
  }

  template <class T>
  void compute_real() const {
    const int rows = static_cast<int>(call_.rows);
    const int depth = static_cast<int>(call_.depth);
    if (call_.routine.kind == Standard::dot) {
      for (long row = 0; row < rows; ++row) {
        static_cast<T*>(call_.result)[row] = blas_.call<T>(
            name("dot"), depth, static_cast<const T*>(call_.left) + row * depth, 1, call_.right, 1);
      }
    } else if (call_.routine.kind == Standard::gemv) {
      const bool by_columns = call_.routine.column_major;
      blas_.call<void>(name("gemv"), by_columns ? column_major : row_major, as_it_is, rows, depth,
                       T(1), call_.left, by_columns ? rows : depth, call_.right, 1, T(0),
                       call_.result, 1);
    } else {
      gemm(T(1), T(0));
    }
  }

  template <class Scalar>
  void gemm(Scalar one, Scalar zero) const {
    const int depth = static_cast<int>(call_.depth);
    const int columns = call_.routine.columns;
    blas_.call<void>(name("gemm"), row_major, as_it_is, call_.is_gram() ? transposed : as_it_is,
                     static_cast<int>(call_.rows), columns, depth, one, call_.left, depth,
                     call_.right, call_.is_gram() ? depth : columns, zero, call_.result, columns);
  }

  SharedLibrary blas_;
};

}  // namespace

std::unique_ptr<Library> open_blas(const Settings& settings) {
  return std::make_unique<Blas>(settings);
}

std::vector<Installation> describe_blas(const std::string& file) {
  const SharedLibrary blas(file);
  const std::string path = blas.file_of("cblas_sgemv");
  if (!blas.has("openblas_get_config")) return {{"", "unknown", "CBLAS", path}};
  const std::string banner = blas.call<const char*>("openblas_get_config");
  if (banner.find("USE64BITINT") != std::string::npos) {
    throw std::runtime_error("it takes 64-bit integers; name the build that takes 32-bit ones");
  }
  std::string version;
  std::istringstream(banner) >> version >> version;
  return {{"openblas", version, banner, path}};
}

}  // namespace fpmatrix::runner
