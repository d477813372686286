// Loads the CUDA driver at run time, so that the runner builds without the toolkit and starts
// without a GPU.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "shared_library.hpp"

namespace fpmatrix::runner {

using DevicePointer = std::uint64_t;

class CudaDriver {
 public:
  CudaDriver() : library_("libcuda.so.1", "no NVIDIA driver is installed") { call("cuInit", 0U); }

  template <class... Arguments>
  int status_of(const char* name, Arguments... arguments) const {
    return library_.call<int>(name, arguments...);
  }

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const int status = status_of(name, arguments...);
    if (status == 0) return;
    const char* text = nullptr;
    status_of("cuGetErrorString", status, &text);
    throw std::runtime_error(std::string(name) + ": " + (text != nullptr ? text : "unknown error"));
  }

  /// Makes the first GPU's primary context current. CUDA's libraries use the same context.
  void enter_context() const {
    int device = 0;
    Handle context = nullptr;
    call("cuDeviceGet", &device, 0);
    call("cuDevicePrimaryCtxRetain", &context, device);
    call("cuCtxSetCurrent", context);
  }

  static constexpr int not_ready = 600;
  static constexpr int compute_capability_major = 75;
  static constexpr int compute_capability_minor = 76;
  static constexpr unsigned host_alloc_device_map = 2;

 private:
  SharedLibrary library_;
};

}  // namespace fpmatrix::runner
