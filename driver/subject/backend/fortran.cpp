#include "driver/subject/backend/routine_backend.hpp"
#include "driver/subject/backend/steps.hpp"
#include "support/resources.hpp"

namespace fpmatrix::backend {
namespace {

class FortranBackend : public RoutineBackend {
 public:
  explicit FortranBackend(const toolchain::Machine& machine)
      : RoutineBackend(machine, {Standard::sum, Standard::dot, Standard::gemv, Standard::gemm,
                                 Standard::gram}) {}

  [[nodiscard]] std::string obstacle(const plan::Configuration& configuration) const override {
    return missing_cpu_feature(machine_, configuration);
  }

  [[nodiscard]] build::Step compile(const plan::Configuration& configuration,
                                    const fs::path& /*source*/, bool /*lines*/) const override {
    const fs::path source = resource_path("kernels/libraries/product.F90");
    Strings command = {configuration.compiler().path, "-c"};
    append(command, configuration.flags().compile);
    append(command, {source, "-o", build::output_word});
    return {.name = configuration.id() + ".o",
            .command = command,
            .inputs = {source},
            .tool_identity = configuration.compiler().identity};
  }

  /// gfortran also compiles the runner's C++, so no second compiler is needed.
  LinkedFiles finish(build::Builder& builder, const plan::Configuration& configuration,
                     const fs::path& compiled) const override {
    Strings strict = {"-std=gnu++20", "-c"};
    if (contains(configuration.flags().link, "-m32")) strict.emplace_back("-m32");
    const fs::path main =
        builder.add(compile_step(configuration.compiler(), strict,
                                 resource_path("kernels/runners/fortran_runner.cpp"), "runner.o"));
    return {builder.add(link_step(configuration, {main, compiled}, {"-lstdc++"}))};
  }

  /// Defines a dummy main, because a flag probe links only the routines.
  [[nodiscard]] build::Step link(const plan::Configuration& configuration,
                                 const std::vector<fs::path>& compiled) const override {
    return link_step(configuration, compiled, {"-Wl,--defsym=main=0"});
  }

  [[nodiscard]] Strings runner(const fs::path& program) const override { return {program}; }
};

}  // namespace

std::unique_ptr<Backend> make_fortran_backend(const toolchain::Machine& machine) {
  return std::make_unique<FortranBackend>(machine);
}

}  // namespace fpmatrix::backend
