#include <fmt/format.h>

#include "driver/subject/backend/steps.hpp"
#include "support/resources.hpp"

namespace fpmatrix::backend {
namespace {

constexpr std::string_view arch_flag = "-arch=sm_";

class CudaBackend : public Backend {
 public:
  explicit CudaBackend(const toolchain::Machine& machine) : machine_(machine) {}

  [[nodiscard]] bool has(const host_ref::Precision& precision) const override {
    return precision.data.bytes <= 8;
  }

  [[nodiscard]] plan::Flags flags(const plan::Configuration& configuration) const override {
    const int native = native_sm(machine_);
    plan::Flags flags = configuration.flags();
    for (std::string& flag : flags.compile)
      flag = replace_all(flag, "{gpu}", std::to_string(native));
    return flags;
  }

  [[nodiscard]] std::string obstacle(const plan::Configuration& configuration) const override {
    std::string missing = missing_gpu(machine_);
    if (!missing.empty() || architecture(configuration) <= native_sm(machine_)) return missing;
    return fmt::format("this GPU is sm_{}", machine_.gpu->architecture);
  }

  [[nodiscard]] std::string math_library(const plan::Configuration& configuration) const override {
    if (contains(configuration.flags().compile, "-DFPMATRIX_HOST_LIBM")) return machine_.libc;
    if (!configuration.compiler().is_cuda()) return "CUDA's device library, as clang links it";
    return "the device library of CUDA " + configuration.compiler().version;
  }

  [[nodiscard]] std::string entry(const std::string& symbol, const std::string& parameters,
                                  const std::string& call) const override {
    return fmt::format(
        "extern \"C\" __global__ void {}(int items, int n, {}) {{\n"
        "  const int i = blockIdx.x * blockDim.y + threadIdx.y;\n"
        "  if (i < items) {};\n}}\n",
        symbol, parameters, call);
  }

  [[nodiscard]] std::string entry_table(const Strings& /*symbols*/) const override { return {}; }

  [[nodiscard]] build::Step compile(const plan::Configuration& configuration,
                                    const fs::path& source, bool lines) const override {
    const bool is_nvcc = configuration.compiler().is_cuda();
    Strings words = is_nvcc ? Strings{"-std=c++20", "-x", "cu", "-ptx"}
                            : Strings{"-std=c++20", "-x", "cuda", "--cuda-device-only", "-S", "-w"};
    append(words,
           lines && is_nvcc ? flags_with_lines(configuration) : flags(configuration).compile);
    if (lines && !is_nvcc) words.emplace_back("-gline-directives-only");
    build::Step step =
        compile_step(configuration.compiler(), words, source, configuration.id() + ".ptx");
    step.bare_names = step.is_slow = true;
    return step;
  }

  /// Assembles PTX for an older architecture for the current GPU, as the CUDA driver would. The
  /// SASS that reports show is therefore the code that ran.
  [[nodiscard]] build::Step link(const plan::Configuration& configuration,
                                 const std::vector<fs::path>& compiled) const override {
    // ptxas assembles clang's PTX too.
    const bool is_nvcc = configuration.compiler().is_cuda();
    Strings command = is_nvcc ? configuration.compiler().command({"-cubin"})
                              : Strings{find_tool("nvcc").value(), "-cubin"};
    const bool will_run = (machine_.gpu || machine_.target_sm != 0) &&
                          architecture(configuration) <= native_sm(machine_);
    const Strings for_clang{fmt::format("{}{}", arch_flag, architecture(configuration)),
                            "-lineinfo"};
    for (const std::string& flag : is_nvcc ? flags_with_lines(configuration) : for_clang) {
      if (flag.starts_with(arch_flag) && will_run) {
        command.push_back(fmt::format("{}{}", arch_flag, native_sm(machine_)));
      } else if (!flag.starts_with("-D")) {
        command.push_back(flag);
      }
    }
    append(command, {compiled.front(), "-o", build::output_word});
    return {.name = configuration.id() + ".cubin",
            .command = command,
            .inputs = compiled,
            .tool_identity = configuration.compiler().identity,
            .bare_names = true,
            .is_slow = true};
  }

  LinkedFiles finish(build::Builder& builder, const plan::Configuration& configuration,
                     const fs::path& compiled) const override {
    LinkedFiles product{.program = builder.add(link(configuration, {compiled})),
                        .listings = {{code::View::ptx, compiled}}};
    add_listing(builder, code::View::sass, product.program, product);
    return product;
  }

  [[nodiscard]] Strings runner(const fs::path& /*program*/) const override {
    return {find_helper("fpmatrix-cuda-runner").value()};
  }

 private:
  [[nodiscard]] Strings flags_with_lines(const plan::Configuration& configuration) const {
    Strings words = flags(configuration).compile;
    if (!contains(words, "-G")) words.emplace_back("-lineinfo");
    return words;
  }

  [[nodiscard]] int architecture(const plan::Configuration& configuration) const {
    for (const std::string& flag : flags(configuration).compile) {
      const std::size_t at = flag.find(arch_flag);
      if (at != std::string::npos) return std::stoi(flag.substr(at + arch_flag.size()));
    }
    return 0;
  }

  const toolchain::Machine& machine_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(const toolchain::Machine& machine) {
  return std::make_unique<CudaBackend>(machine);
}

}  // namespace fpmatrix::backend
