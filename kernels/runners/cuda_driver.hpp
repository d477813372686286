// The few CUDA driver calls that the runner needs, bound at run time: it then builds with no
// toolkit and starts with no GPU.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace fpmatrix::runner {

using Handle = void*;
using DevicePointer = std::uint64_t;

class CudaDriver {
 public:
  CudaDriver() : library_(dlopen("libcuda.so.1", RTLD_NOW)) {
    if (library_ == nullptr) throw std::runtime_error("no NVIDIA driver is installed");
    call("cuInit", 0U);
  }

  /// The arguments' types must be those of the function's declaration in cuda.h.
  template <class... Arguments>
  int status_of(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    if (function == nullptr) throw std::runtime_error(std::string("the driver lacks ") + name);
    return function(arguments...);
  }

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const int status = status_of(name, arguments...);
    if (status == 0) return;
    const char* text = nullptr;
    status_of("cuGetErrorString", status, &text);
    throw std::runtime_error(std::string(name) + ": " + (text != nullptr ? text : "unknown error"));
  }

  static constexpr int not_ready = 600;
  static constexpr int compute_capability_major = 75;
  static constexpr int compute_capability_minor = 76;
  static constexpr unsigned host_alloc_device_map = 2;

 private:
  void* library_;
};

}  // namespace fpmatrix::runner
