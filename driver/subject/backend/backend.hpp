#pragma once

#include <map>
#include <memory>
#include <string>

#include "driver/build/builder.hpp"
#include "driver/code/listing.hpp"
#include "driver/plan/configuration.hpp"
#include "driver/toolchain/machine.hpp"
#include "host_ref/format.hpp"
#include "kernels/libraries/library.hpp"

namespace fpmatrix::backend {

/// The program and the listings that are made from one compiled file.
struct LinkedFiles {
  fs::path program;
  std::map<code::View, fs::path> listings;  ///< A view is absent if its disassembler is missing.
};

/// Builds and runs kernels for one kind of target.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual bool has(const host_ref::Precision& precision) const = 0;
  /// Returns whether it can compute a kernel that declares this routine, which may be `none`.
  [[nodiscard]] virtual bool serves(const Standard& /*routine*/) const { return true; }
  /// Returns whether programs run under an emulator. If so, they are not timed.
  [[nodiscard]] virtual bool is_emulated() const { return false; }
  /// Returns the variant's flags, with any placeholder for the machine filled in.
  [[nodiscard]] virtual plan::Flags flags(const plan::Configuration& configuration) const {
    return configuration.flags();
  }
  /// Returns why the machine cannot run the configuration, or an empty string if it can.
  [[nodiscard]] virtual std::string obstacle(const plan::Configuration& configuration) const = 0;
  [[nodiscard]] virtual std::string math_library(
      const plan::Configuration& configuration) const = 0;

  /// Returns the source of a function `symbol(int items, int n, PARAMETERS)` that runs `call` for
  /// each item `i`.
  [[nodiscard]] virtual std::string entry(const std::string& symbol, const std::string& parameters,
                                          const std::string& call) const = 0;
  /// Returns the source text that follows the entry functions.
  [[nodiscard]] virtual std::string entry_table(const Strings& symbols) const = 0;

  /// Returns the compile step. With `lines`, its output maps instructions to source lines.
  [[nodiscard]] virtual build::Step compile(const plan::Configuration& configuration,
                                            const fs::path& source, bool lines) const = 0;
  /// Returns the step that links compiled files, one of which has a main. Flag probes use it to
  /// test link flags.
  [[nodiscard]] virtual build::Step link(const plan::Configuration& configuration,
                                         const std::vector<fs::path>& compiled) const = 0;
  /// Queues the steps that turn a compiled file of entry functions into something that runs.
  virtual LinkedFiles finish(build::Builder& builder, const plan::Configuration& configuration,
                             const fs::path& compiled) const = 0;

  /// Returns the command that runs the program's jobs. Programs with the same command share a
  /// process.
  [[nodiscard]] virtual Strings runner(const fs::path& program) const = 0;
};

std::unique_ptr<Backend> make_host_backend(const toolchain::Machine& machine);
std::unique_ptr<Backend> make_cuda_backend(const toolchain::Machine& machine);
std::unique_ptr<Backend> make_aarch64_backend(const toolchain::Machine& machine);
std::unique_ptr<Backend> make_hip_backend(const toolchain::Machine& machine);
std::unique_ptr<Backend> make_fortran_backend(const toolchain::Machine& machine);

using BackendsByName = std::map<std::string, std::unique_ptr<Backend>>;
void add_library_backends(const toolchain::Machine& machine, BackendsByName& backends);
/// Returns the runner::open_library settings for a variant of BLAS, cuBLAS, OpenCL or CLBlast.
runner::Settings library_settings(const plan::Configuration& configuration);

/// The back ends that variants/axes.json names.
class Backends {
 public:
  explicit Backends(const toolchain::Machine& machine) {
    by_name_["host"] = make_host_backend(machine);
    by_name_["cuda"] = make_cuda_backend(machine);
    by_name_["aarch64"] = make_aarch64_backend(machine);
    by_name_["hip"] = make_hip_backend(machine);
    by_name_["gfortran"] = make_fortran_backend(machine);
    add_library_backends(machine, by_name_);
  }
  [[nodiscard]] const Backend& of(const plan::Configuration& configuration) const {
    return *by_name_.at(configuration.axis_set().backend);
  }

 private:
  BackendsByName by_name_;
};

}  // namespace fpmatrix::backend
