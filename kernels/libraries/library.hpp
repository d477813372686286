// The interface of a back end that computes standard routines with its own code, not a kernel's.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "operands.hpp"

namespace fpmatrix::runner {

/// One call of a standard routine, with its arrays. The result is row-major.
struct Call : Operands {
  bool is_double = false;
  const void* left = nullptr;
  const void* right = nullptr;
  void* result = nullptr;

  [[nodiscard]] std::size_t bytes(long count) const { return count * (is_double ? 8 : 4); }
  /// Returns BLAS's letter for the element type.
  [[nodiscard]] char letter() const { return "sdcz"[(is_double ? 1 : 0) + 2 * (parts() - 1)]; }
  /// Returns a pointer to `value`, which must be 0 or 1, in the element type.
  [[nodiscard]] const void* scalar(int value) const {
    static constexpr float floats[2][2] = {{0, 0}, {1, 0}};
    static constexpr double doubles[2][2] = {{0, 0}, {1, 0}};
    return is_double ? static_cast<const void*>(doubles[value]) : floats[value];
  }
};

class Library {
 public:
  virtual ~Library() = default;

  /// Sets the call to compute. Its arrays must stay valid until `release`, and be aligned as by
  /// `aligned_array`.
  void bind(const Call& call) {
    call_ = call;
    allocate();
  }
  /// Computes the result from the arrays' current contents.
  void run() {
    upload();
    compute();
    download();
  }
  /// Computes without copying to or from the device, and waits until that has finished.
  virtual void compute() = 0;
  virtual void release() {}

 protected:
  virtual void allocate() {}
  virtual void upload() {}
  virtual void download() {}

  Call call_;
};

/// Allocates a page-aligned array, because alignment can change a library's order of summation.
inline std::unique_ptr<char, void (*)(void*)> aligned_array(std::size_t bytes) {
  constexpr std::size_t page = 4096;
  void* memory = aligned_alloc(page, (bytes / page + 1) * page);
  if (memory == nullptr) throw std::bad_alloc();
  return {static_cast<char*>(memory), free};
}

/// The settings that select one variant of a library.
struct Settings {
  std::string file;      ///< The shared library, or the cubin.
  std::string platform;  ///< The short name of the OpenCL platform.
  std::string source;    ///< The OpenCL kernel's file.
  std::vector<std::string> flags;
};

/// One usable copy of a library: for OpenCL, one platform.
struct Installation {
  std::string name;  ///< Distinguishes it from other installations of its family.
  std::string version;
  std::string banner;
  std::string file;
  bool on_gpu = false;
};

/// Calls the family's open_ function below. Throws for an unknown family.
std::unique_ptr<Library> open_library(const std::string& family, const Settings& settings);

std::unique_ptr<Library> open_blas(const Settings& settings);
std::unique_ptr<Library> open_cublas(const Settings& settings);
std::unique_ptr<Library> open_cudagemm(const Settings& settings);
std::unique_ptr<Library> open_opencl(const Settings& settings);
std::unique_ptr<Library> open_clblast(const Settings& settings);

std::vector<Installation> describe_blas(const std::string& file);
std::vector<Installation> describe_cublas(const std::string& file);
std::vector<Installation> describe_opencl(const std::string& file);
std::vector<Installation> describe_clblast(const std::string& file);

}  // namespace fpmatrix::runner
