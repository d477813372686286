#include "opencl_library.hpp"

#include <algorithm>
#include <cstdint>

namespace fpmatrix::runner {
namespace {

// The values in CL/cl.h.
constexpr unsigned platform_name = 0x0902;
constexpr unsigned device_type = 0x1000;
constexpr std::uint64_t gpu_device = 4;
constexpr unsigned device_name = 0x102B;
constexpr unsigned driver_version = 0x102D;
constexpr std::uint64_t any_device = 0xFFFFFFFF;
/// CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, so that a CPU device needs no second copy of a matrix.
constexpr std::uint64_t over_host_memory = 1 | 8;

struct Platform {
  Installation installation;
  Handle device = nullptr;
};

std::string text_of(const SharedLibrary& opencl, const char* function, Handle object,
                    unsigned property) {
  std::array<char, 1024> text{};
  opencl.check(function, object, property, text.size(), text.data(), nullptr);
  return text.data();
}

std::string short_name(const std::string& platform) {
  if (platform == "Portable Computing Language") return "pocl";
  std::string name(platform.begin(), std::find_if(platform.begin(), platform.end(),
                                                  [](unsigned char c) { return isalnum(c) == 0; }));
  for (char& letter : name) letter = static_cast<char>(tolower(letter));
  return name;
}

/// Returns the platforms that have a device.
std::vector<Platform> platforms_of(const SharedLibrary& opencl) {
  std::array<Handle, 16> handles{};
  unsigned count = 0;
  opencl.call<int>("clGetPlatformIDs", unsigned{handles.size()}, handles.data(), &count);
  std::vector<Platform> found;
  for (unsigned k = 0; k < count && k < handles.size(); ++k) {
    Handle device = nullptr;
    if (opencl.call<int>("clGetDeviceIDs", handles[k], any_device, 1U, &device, nullptr) != 0) {
      continue;
    }
    const std::string name = text_of(opencl, "clGetPlatformInfo", handles[k], platform_name);
    std::uint64_t type = 0;
    opencl.check("clGetDeviceInfo", device, device_type, sizeof type, &type, nullptr);
    found.push_back({{short_name(name), text_of(opencl, "clGetDeviceInfo", device, driver_version),
                      name + " on " + text_of(opencl, "clGetDeviceInfo", device, device_name),
                      opencl.file_of("clGetPlatformIDs"), (type & gpu_device) != 0},
                     device});
  }
  return found;
}

}  // namespace

OpenclLibrary::OpenclLibrary(const std::string& platform) {
  for (const Platform& each : platforms_of(opencl_)) {
    if (device_ == nullptr && each.installation.name == platform) device_ = each.device;
  }
  if (device_ == nullptr) throw std::runtime_error("no OpenCL platform is called " + platform);
  context_ =
      own(create("clCreateContext", nullptr, 1U, &device_, nullptr, nullptr), "clReleaseContext");
  queue_ = own(create("clCreateCommandQueue", context_, device_, std::uint64_t{0}),
               "clReleaseCommandQueue");
}

Handle OpenclLibrary::own(Handle object, const char* releaser) {
  owned_.emplace_back(object, [this, releaser](Handle done) { opencl_.call<int>(releaser, done); });
  return object;
}

std::array<std::pair<const void*, std::size_t>, 3> OpenclLibrary::arrays() const {
  return {{{call_.left, call_.bytes(call_.left_count())},
           {call_.right, call_.bytes(call_.right_count())},
           {call_.result, call_.bytes(call_.result_count())}}};
}

void OpenclLibrary::allocate() {
  for (std::size_t k = 0; k < buffers_.size(); ++k) {
    const auto [data, bytes] = arrays()[k];
    buffers_[k] = create("clCreateBuffer", context_, over_host_memory, bytes, data);
  }
}

void OpenclLibrary::upload() {
  for (std::size_t k = 0; k < buffers_.size(); ++k) {
    const auto [data, bytes] = arrays()[k];
    opencl_.check("clEnqueueWriteBuffer", queue_, buffers_[k], 0U, std::size_t{0}, bytes, data, 0U,
                  nullptr, nullptr);
  }
}

void OpenclLibrary::download() {
  opencl_.check("clEnqueueReadBuffer", queue_, buffers_.back(), 1U, std::size_t{0},
                arrays().back().second, call_.result, 0U, nullptr, nullptr);
}

void OpenclLibrary::release() {
  for (Handle buffer : buffers_) opencl_.check("clReleaseMemObject", buffer);
}

std::vector<Installation> describe_opencl(const std::string& file) {
  std::vector<Installation> found;
  for (const Platform& platform : platforms_of(SharedLibrary(file))) {
    found.push_back(platform.installation);
  }
  if (found.empty()) throw std::runtime_error("no OpenCL platform has a device");
  return found;
}

}  // namespace fpmatrix::runner
