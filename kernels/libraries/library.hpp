// A back end that computes standard routines with code of its own, in place of a kernel's.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "operands.hpp"

namespace fpmatrix::runner {

/// The result is written by rows.
struct Call : Operands {
  bool is_double = false;
  const void* left = nullptr;
  const void* right = nullptr;
  void* result = nullptr;

  [[nodiscard]] std::size_t bytes(long count) const { return count * (is_double ? 8 : 4); }
  /// BLAS's name for the element type.
  [[nodiscard]] char letter() const { return "sdcz"[(is_double ? 1 : 0) + 2 * (parts() - 1)]; }
  /// The real number 0 or 1 in that type.
  [[nodiscard]] const void* scalar(int value) const {
    static constexpr float floats[2][2] = {{0, 0}, {1, 0}};
    static constexpr double doubles[2][2] = {{0, 0}, {1, 0}};
    return is_double ? static_cast<const void*>(doubles[value]) : floats[value];
  }
};

class Library {
 public:
  virtual ~Library() = default;

  /// The arrays must stay until `release`, and be aligned as by `aligned_array`.
  void bind(const Call& call) {
    call_ = call;
    allocate();
  }
  /// Computes the result from the arrays as they now are.
  void run() {
    upload();
    compute();
    download();
  }
  /// The work alone, without copies. It returns when that is finished.
  virtual void compute() = 0;
  virtual void release() {}

 protected:
  virtual void allocate() {}
  virtual void upload() {}
  virtual void download() {}

  Call call_;
};

/// Alignment can change a library's order of summation, so every array starts on a page.
inline std::unique_ptr<char, void (*)(void*)> aligned_array(std::size_t bytes) {
  constexpr std::size_t page = 4096;
  void* memory = aligned_alloc(page, (bytes / page + 1) * page);
  if (memory == nullptr) throw std::bad_alloc();
  return {static_cast<char*>(memory), free};
}

/// What selects one variant of a library.
struct Settings {
  std::string file;      ///< The shared library, or the cubin.
  std::string platform;  ///< OpenCL's, by its short name.
  std::string source;    ///< The OpenCL kernel's file.
  std::vector<std::string> flags;
};

/// One usable copy of a library: for OpenCL, one platform.
struct Installation {
  std::string name;  ///< Tells it from others of its family.
  std::string version;
  std::string banner;
  std::string file;
  bool on_gpu = false;
};

/// Throws for a family that is not one of the functions below.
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
