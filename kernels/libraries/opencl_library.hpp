#pragma once

#include <array>
#include <memory>
#include <vector>

#include "../runners/shared_library.hpp"
#include "library.hpp"

namespace fpmatrix::runner {

constexpr const char* opencl_loader = "libOpenCL.so.1";

/// Holds a command queue on a platform's first device, and buffers for a call's arrays.
class OpenclLibrary : public Library {
 public:
  explicit OpenclLibrary(const std::string& platform);
  void release() override;

 protected:
  void allocate() override;
  void upload() override;
  void download() override;

  /// Calls an OpenCL function that returns an object and reports its status through its last
  /// argument. Throws on failure.
  template <class... Arguments>
  Handle create(const std::string& function, Arguments... arguments) const {
    int status = 0;
    const auto object = opencl_.call<Handle>(function, arguments..., &status);
    if (status != 0) throw std::runtime_error(function + " gave status " + std::to_string(status));
    return object;
  }

  /// Returns the object, and calls `releaser` on it when this library is destroyed.
  Handle own(Handle object, const char* releaser);

  SharedLibrary opencl_{opencl_loader};
  Handle device_ = nullptr;
  Handle context_ = nullptr;
  Handle queue_ = nullptr;
  std::array<Handle, 3> buffers_{};  ///< Left, right, result.

 private:
  [[nodiscard]] std::array<std::pair<const void*, std::size_t>, 3> arrays() const;

  std::vector<std::shared_ptr<void>> owned_;
};

}  // namespace fpmatrix::runner
