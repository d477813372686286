// Builds and launches strided_dot.cl.
#include <fstream>
#include <iterator>

#include "opencl_library.hpp"

namespace fpmatrix::runner {
namespace {

class StridedDot : public OpenclLibrary {
 public:
  explicit StridedDot(const Settings& settings) : OpenclLibrary(settings.platform) {
    std::ifstream file(settings.source);
    source_.assign(std::istreambuf_iterator<char>(file), {});
    for (const std::string& flag : settings.flags) options_ += " " + flag;
  }

  void compute() override {
    Handle& kernel = kernels_[call_.is_double ? 1 : 0];
    if (kernel == nullptr) kernel = build(call_.is_double ? "double" : "float");
    unsigned index = 0;
    for (const Handle& buffer : buffers_) {
      opencl_.check("clSetKernelArg", kernel, index++, sizeof buffer, &buffer);
    }
    for (const long number : {call_.depth, call_.left_row_stride(), call_.left_depth_stride()}) {
      opencl_.check("clSetKernelArg", kernel, index++, sizeof number, &number);
    }
    const std::size_t items = call_.rows;
    opencl_.check("clEnqueueNDRangeKernel", queue_, kernel, 1U, nullptr, &items, nullptr, 0U,
                  nullptr, nullptr);
    opencl_.check("clFinish", queue_);
  }

 private:
  [[nodiscard]] Handle build(const std::string& type) {
    const char* text = source_.c_str();
    Handle program =
        own(create("clCreateProgramWithSource", context_, 1U, &text, nullptr), "clReleaseProgram");
    opencl_.check("clBuildProgram", program, 1U, &device_, ("-DREAL=" + type + options_).c_str(),
                  nullptr, nullptr);
    return own(create("clCreateKernel", program, "strided_dot"), "clReleaseKernel");
  }

  std::string source_;
  std::string options_;
  std::array<Handle, 2> kernels_{};
};

}  // namespace

std::unique_ptr<Library> open_opencl(const Settings& settings) {
  return std::make_unique<StridedDot>(settings);
}

}  // namespace fpmatrix::runner
