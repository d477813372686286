// These back ends run through fpmatrix-library-runner.
#include "driver/subject/backend/routine_backend.hpp"
#include "driver/subject/backend/steps.hpp"
#include "support/digest.hpp"
#include "support/resources.hpp"

namespace fpmatrix::backend {
namespace {

const std::vector<Standard::Kind> all_products = {Standard::dot, Standard::gemv, Standard::gemm,
                                                  Standard::gram};

/// A back end for a library. A variant's "program" is a file of settings for the runner.
class LibraryBackend : public RoutineBackend {
 public:
  LibraryBackend(const toolchain::Machine& machine, std::string family,
                 std::vector<Standard::Kind> routines)
      : RoutineBackend(machine, std::move(routines)), family_(std::move(family)) {}

  [[nodiscard]] std::string obstacle(const plan::Configuration& /*unused*/) const override {
    return {};
  }

  [[nodiscard]] build::Step compile(const plan::Configuration& configuration,
                                    const fs::path& /*source*/, bool /*lines*/) const override {
    const runner::Settings settings = library_settings(configuration);
    // Results are cached by this file's content, so it must cover everything that they depend on.
    Digest identity;
    identity.add(configuration.compiler().identity).add(read_file(settings.source));
    Strings command = {"printf",      "%s\\n",           identity.hex(),
                       settings.file, settings.platform, settings.source};
    append(command, settings.flags);
    return {.name = configuration.id() + ".settings", .command = command};
  }

  [[nodiscard]] Strings runner(const fs::path& /*program*/) const override {
    return {find_helper("fpmatrix-library-runner").value(), family_};
  }

 private:
  std::string family_;
};

class BlasBackend : public LibraryBackend {
 public:
  explicit BlasBackend(const toolchain::Machine& machine)
      : LibraryBackend(machine, "blas", all_products) {}

  [[nodiscard]] std::string obstacle(const plan::Configuration& configuration) const override {
    const bool asks_for_core = has_text(join(configuration.flags().compile, " "), "OPENBLAS_CORE");
    if (asks_for_core && !configuration.compiler().banner.starts_with("OpenBLAS")) {
      return "only OpenBLAS has core types";
    }
    return missing_cpu_feature(machine_, configuration);
  }

  /// Gives each variant its own process, because a BLAS reads its environment variables only once.
  [[nodiscard]] Strings runner(const fs::path& program) const override {
    Strings command = LibraryBackend::runner(program);
    command.push_back(program);
    return command;
  }
};

class CublasBackend : public LibraryBackend {
 public:
  using LibraryBackend::LibraryBackend;

  [[nodiscard]] std::string obstacle(const plan::Configuration& /*unused*/) const override {
    return machine_.gpu ? "" : "no GPU: " + machine_.why_no_gpu;
  }
};

class CudaGemmBackend : public CublasBackend {
 public:
  using CublasBackend::CublasBackend;

  [[nodiscard]] std::string obstacle(const plan::Configuration& /*unused*/) const override {
    return missing_gpu(machine_);
  }

  [[nodiscard]] build::Step compile(const plan::Configuration& configuration,
                                    const fs::path& /*source*/, bool /*lines*/) const override {
    Strings words = {"-std=c++20", "-cubin", fmt::format("-arch=sm_{}", native_sm(machine_))};
    append(words, configuration.flags().compile);
    build::Step step =
        compile_step(configuration.compiler(), words,
                     resource_path("kernels/libraries/cudagemm.cu"), configuration.id() + ".cubin");
    step.bare_names = true;
    return step;
  }
};

}  // namespace

runner::Settings library_settings(const plan::Configuration& configuration) {
  const toolchain::Compiler& library = configuration.compiler();
  return {library.path, library.id.substr(library.family.size() + 1),
          resource_path("kernels/libraries/strided_dot.cl"), configuration.flags().compile};
}

void add_library_backends(const toolchain::Machine& machine, BackendsByName& backends) {
  backends["blas"] = std::make_unique<BlasBackend>(machine);
  backends["cublas"] = std::make_unique<CublasBackend>(machine, "cublas", all_products);
  backends["cudagemm"] = std::make_unique<CudaGemmBackend>(machine, "cudagemm", all_products);
  backends["opencl"] = std::make_unique<LibraryBackend>(machine, "opencl",
                                                        std::vector{Standard::dot, Standard::gemv});
  backends["clblast"] =
      std::make_unique<LibraryBackend>(machine, "clblast", std::vector{Standard::gemv});
}

}  // namespace fpmatrix::backend
