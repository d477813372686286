// This back end compiles kernels for an AMD GPU. Their code is read and diffed, and is never run.
#include "driver/subject/backend/steps.hpp"

namespace fpmatrix::backend {
namespace {

class HipBackend : public Backend {
 public:
  explicit HipBackend(const toolchain::Machine& machine) : cuda_(make_cuda_backend(machine)) {}

  [[nodiscard]] bool has(const host_ref::Precision& precision) const override {
    return precision.data.bytes == 4 || precision.data.bytes == 8;
  }
  [[nodiscard]] std::string obstacle(const plan::Configuration& /*unused*/) const override {
    return "fpmatrix does not run code on AMD GPUs";
  }
  [[nodiscard]] std::string math_library(const plan::Configuration& /*unused*/) const override {
    return "ROCm's device library";
  }

  [[nodiscard]] std::string entry(const std::string& symbol, const std::string& parameters,
                                  const std::string& call) const override {
    return cuda_->entry(symbol, parameters, call);
  }
  [[nodiscard]] std::string entry_table(const Strings& /*symbols*/) const override { return {}; }

  [[nodiscard]] build::Step compile(const plan::Configuration& configuration,
                                    const fs::path& source, bool lines) const override {
    Strings words = {"-std=c++20",     "-x", "hip", "--cuda-device-only", "-S", "-w",
                     "-fuse-cuid=none"};
    append(words, configuration.flags().compile);
    if (lines) words.emplace_back("-gline-tables-only");
    build::Step step =
        compile_step(configuration.compiler(), words, source, configuration.id() + ".s");
    // hipcc is a script that hands its arguments to a shell.
    step.bare_names = step.is_slow = true;
    return step;
  }

  [[nodiscard]] build::Step link(const plan::Configuration& configuration,
                                 const std::vector<fs::path>& compiled) const override {
    return {configuration.id() + ".amdgpu", {"cp", compiled.front(), build::output_word}, compiled};
  }

  LinkedFiles finish(build::Builder& builder, const plan::Configuration& configuration,
                     const fs::path& compiled) const override {
    return {builder.add(link(configuration, {compiled})), {{code::View::amdgpu, compiled}}};
  }

  [[nodiscard]] Strings runner(const fs::path& /*program*/) const override { return {}; }

 private:
  std::unique_ptr<Backend> cuda_;
};

}  // namespace

std::unique_ptr<Backend> make_hip_backend(const toolchain::Machine& machine) {
  return std::make_unique<HipBackend>(machine);
}

}  // namespace fpmatrix::backend
