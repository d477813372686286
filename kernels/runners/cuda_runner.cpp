// Runs every CUDA variant in one context, because loading a cubin takes a ten-thousandth of the
// time that starting a process does. With --describe it prints the GPU's name and versions instead.
#include <array>
#include <atomic>
#include <cmath>
#include <complex>
#include <cstring>
#include <span>
#include <vector>

#include "../include/fpmatrix/mailbox.hpp"
#include "cuda_driver.hpp"
#include "job.hpp"

namespace fpmatrix::runner {
namespace {

template <class T>
std::complex<T> evaluate(Routine routine, T a, T b, T c, T d) {
  switch (routine) {
    case Routine::exp:
      return std::exp(a);
    case Routine::log:
      return std::log(a);
    case Routine::sin:
      return std::sin(a);
    case Routine::cos:
      return std::cos(a);
    case Routine::tanh:
      return std::tanh(a);
    case Routine::pow:
      return std::pow(a, b);
    default:
      return std::complex<T>(a, b) / std::complex<T>(c, d);
  }
}

void answer_requests(std::span<Mailbox> mailboxes) {
  for (Mailbox& box : mailboxes) {
    const std::atomic_ref<Routine> request(box.request);
    const Routine routine = request.load(std::memory_order_acquire);
    if (routine == Routine::none) continue;
    const double* v = box.values;
    const std::complex<double> result =
        box.is_double != 0 ? evaluate<double>(routine, v[0], v[1], v[2], v[3])
                           : std::complex<double>(evaluate<float>(routine, v[0], v[1], v[2], v[3]));
    box.values[0] = result.real();
    box.values[1] = result.imag();
    request.store(Routine::none, std::memory_order_release);
  }
}

class Device {
 public:
  Device() { cuda_.call("cuDeviceGet", &device_, 0); }

  void describe() const {
    std::array<char, 256> name{};
    int major = 0;
    int minor = 0;
    int version = 0;
    cuda_.call("cuDeviceGetName", name.data(), int{name.size()}, device_);
    cuda_.call("cuDeviceGetAttribute", &major, CudaDriver::compute_capability_major, device_);
    cuda_.call("cuDeviceGetAttribute", &minor, CudaDriver::compute_capability_minor, device_);
    cuda_.call("cuDriverGetVersion", &version);
    printf("%s\n%d\n%d.%d\n", name.data(), major * 10 + minor, version / 1000, version % 1000 / 10);
  }

  void serve() {
    cuda_.enter_context();
    for (Handle& event : events_) cuda_.call("cuEventCreate", &event, 0U);
    for (Job job{}; read_job(job);) run(job);
  }

 private:
  void load(const std::string& program) {
    if (program == program_) return;
    if (module_ != nullptr) cuda_.call("cuModuleUnload", module_);
    cuda_.call("cuModuleLoad", &module_, program.c_str());
    program_ = program;
  }

  /// Allocates a mailbox for each thread. Returns none unless the module was built with libm=host.
  std::span<Mailbox> open_mailboxes(std::size_t threads) const {
    DevicePointer variable = 0;
    std::size_t bytes = 0;
    if (cuda_.status_of("cuModuleGetGlobal_v2", &variable, &bytes, module_, "fpmatrix_mailboxes") !=
        0) {
      return {};
    }
    void* memory = nullptr;
    DevicePointer mapped = 0;
    cuda_.call("cuMemHostAlloc", &memory, threads * sizeof(Mailbox),
               CudaDriver::host_alloc_device_map);
    std::memset(memory, 0, threads * sizeof(Mailbox));
    cuda_.call("cuMemHostGetDevicePointer_v2", &mapped, memory, 0U);
    cuda_.call("cuMemcpyHtoD_v2", variable, &mapped, sizeof mapped);
    return {static_cast<Mailbox*>(memory), threads};
  }

  /// Allocates a device array for each input, and then one for the output.
  std::vector<DevicePointer> allocate_arrays(const Job& job) const {
    std::vector<DevicePointer> arrays(job.inputs + 1);
    for (int k = 0; k <= job.inputs; ++k) {
      const std::size_t count = k < job.inputs ? job.input_counts[k] : job.output_count;
      cuda_.call("cuMemAlloc_v2", &arrays[k], count * job.element_bytes);
    }
    return arrays;
  }

  void upload_inputs(const Job& job, const char* data,
                     const std::vector<DevicePointer>& arrays) const {
    for (int k = 0; k < job.inputs; ++k) {
      const std::size_t bytes = job.input_counts[k] * job.element_bytes;
      cuda_.call("cuMemcpyHtoD_v2", arrays[k], data, bytes);
      data += bytes;
    }
  }

  void run(Job& job) {
    load(job.program);
    Handle function = nullptr;
    cuda_.call("cuModuleGetFunction", &function, module_, job.symbol);
    std::vector<char> output(job.output_count * job.element_bytes);
    std::vector<DevicePointer> arrays = allocate_arrays(job);
    cuda_.call("cuMemcpyHtoD_v2", arrays.back(), output.data(), output.size());
    std::vector<void*> arguments = {&job.items, &job.n};
    for (DevicePointer& array : arrays) arguments.push_back(&array);

    // Items lie along a block's y, and the threads that share an item along its x.
    const unsigned team = job.is_team != 0 ? team_size : 1;
    const unsigned items_per_block = team_size / team;
    const unsigned blocks = (job.items + items_per_block - 1) / items_per_block;
    const std::span<Mailbox> mailboxes = open_mailboxes(std::size_t{blocks} * team_size);
    const auto time_calls = [&](long long calls) {
      cuda_.call("cuEventRecord", events_[0], nullptr);
      while (calls-- > 0) {
        cuda_.call("cuLaunchKernel", function, blocks, 1U, 1U, team, items_per_block, 1U, 0U,
                   nullptr, arguments.data(), nullptr);
      }
      cuda_.call("cuEventRecord", events_[1], nullptr);
      while (cuda_.status_of("cuEventQuery", events_[1]) == CudaDriver::not_ready) {
        answer_requests(mailboxes);
      }
      cuda_.call("cuCtxSynchronize");
      float milliseconds = 0;
      cuda_.call("cuEventElapsedTime", &milliseconds, events_[0], events_[1]);
      return std::llround(milliseconds * 1e6);
    };
    char* inputs = read_inputs(job);
    write_outputs(job, inputs, [&] {
      upload_inputs(job, inputs, arrays);
      time_calls(1);
      cuda_.call("cuMemcpyDtoH_v2", output.data(), arrays.back(), output.size());
      return output.data();
    });
    free(inputs);
    report(job, {}, time_calls);
    for (const DevicePointer array : arrays) cuda_.call("cuMemFree_v2", array);
    if (!mailboxes.empty()) cuda_.call("cuMemFreeHost", mailboxes.data());
  }

  CudaDriver cuda_;
  int device_ = 0;
  std::string program_;
  Handle module_ = nullptr;
  std::array<Handle, 2> events_{};
};

}  // namespace
}  // namespace fpmatrix::runner

int main(int argc, char** argv) {
  try {
    fpmatrix::runner::Device device;
    if (argc > 1 && std::strcmp(argv[1], "--describe") == 0) {
      device.describe();
    } else {
      device.serve();
    }
  } catch (const std::exception& error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
