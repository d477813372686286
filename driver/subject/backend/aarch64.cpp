// This back end cross-compiles kernels with clang, and runs them under qemu-user.
#include "driver/subject/backend/steps.hpp"
#include "driver/toolchain/optional.hpp"
#include "support/resources.hpp"

namespace fpmatrix::backend {
namespace {

class Aarch64Backend : public Backend {
 public:
  explicit Aarch64Backend(const toolchain::Machine& machine) : host_(make_host_backend(machine)) {}

  /// AArch64 has no f80, because its long double has 113 bits.
  [[nodiscard]] bool has(const host_ref::Precision& precision) const override {
    return precision.data.bytes == 4 || precision.data.bytes == 8;
  }
  [[nodiscard]] bool is_emulated() const override { return true; }
  [[nodiscard]] std::string obstacle(const plan::Configuration& /*unused*/) const override {
    return {};
  }
  [[nodiscard]] std::string math_library(const plan::Configuration& /*unused*/) const override {
    return "the AArch64 builds of glibc and libgcc";
  }

  [[nodiscard]] std::string entry(const std::string& symbol, const std::string& parameters,
                                  const std::string& call) const override {
    return host_->entry(symbol, parameters, call);
  }
  [[nodiscard]] std::string entry_table(const Strings& symbols) const override {
    return host_->entry_table(symbols);
  }

  [[nodiscard]] build::Step compile(const plan::Configuration& configuration,
                                    const fs::path& source, bool lines) const override {
    Strings words = {toolchain::aarch64_target, "-std=gnu++20", "-c"};
    if (lines) append(words, {"-g1", "-gdwarf-4", "-gz=none"});
    append(words, configuration.flags().compile);
    return compile_step(configuration.compiler(), words, source, configuration.id() + ".o");
  }

  /// Links statically, so that the program needs no Arm libraries at run time.
  [[nodiscard]] build::Step link(const plan::Configuration& configuration,
                                 const std::vector<fs::path>& compiled) const override {
    return link_step(configuration, compiled, {toolchain::aarch64_target, "-static"});
  }

  LinkedFiles finish(build::Builder& builder, const plan::Configuration& configuration,
                     const fs::path& compiled) const override {
    const fs::path main = builder.add(compile_step(
        configuration.compiler(), {toolchain::aarch64_target, "-std=gnu++20", "-c", "-O1"},
        resource_path("kernels/runners/host_runner.cpp"), "runner.o"));
    LinkedFiles product{builder.add(link(configuration, {main, compiled}))};
    add_listing(builder, code::View::aarch64, compiled, product);
    return product;
  }

  [[nodiscard]] Strings runner(const fs::path& program) const override {
    return {toolchain::aarch64_emulator, program};
  }

 private:
  std::unique_ptr<Backend> host_;
};

}  // namespace

std::unique_ptr<Backend> make_aarch64_backend(const toolchain::Machine& machine) {
  return std::make_unique<Aarch64Backend>(machine);
}

}  // namespace fpmatrix::backend
