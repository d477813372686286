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

/// What is made from one compiled file.
struct LinkedFiles {
  fs::path program;
  std::map<code::View, fs::path> listings;  ///< Without the views whose disassembler is missing.
};

/// How one kind of target builds and runs kernels.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual bool has(const host_ref::Precision& precision) const = 0;
  /// Whether it can compute a kernel that declares this routine, or none.
  [[nodiscard]] virtual bool serves(const Standard& /*routine*/) const { return true; }
  /// If so, its run times mean nothing and are not taken.
  [[nodiscard]] virtual bool is_emulated() const { return false; }
  /// The variant's flags, as they are passed on this machine.
  [[nodiscard]] virtual plan::Flags flags(const plan::Configuration& configuration) const {
    return configuration.flags();
  }
  /// Why this machine cannot run the configuration, or nothing.
  [[nodiscard]] virtual std::string obstacle(const plan::Configuration& configuration) const = 0;
  [[nodiscard]] virtual std::string math_library(
      const plan::Configuration& configuration) const = 0;

  /// A function `symbol(int items, int n, PARAMETERS)` that runs `call` for each item `i`.
  [[nodiscard]] virtual std::string entry(const std::string& symbol, const std::string& parameters,
                                          const std::string& call) const = 0;
  /// What follows the entries in a source file.
  [[nodiscard]] virtual std::string entry_table(const Strings& symbols) const = 0;

  /// With `lines`, the output maps instructions to source lines.
  [[nodiscard]] virtual build::Step compile(const plan::Configuration& configuration,
                                            const fs::path& source, bool lines) const = 0;
  /// Links compiled files, one of which has a main, to see that the link flags work.
  [[nodiscard]] virtual build::Step link(const plan::Configuration& configuration,
                                         const std::vector<fs::path>& compiled) const = 0;
  /// Queues the steps from a compiled file of entries to something that runs.
  virtual LinkedFiles finish(build::Builder& builder, const plan::Configuration& configuration,
                             const fs::path& compiled) const = 0;

  /// Of a back end whose products have no listings: enough of a function to serve as evidence.
  [[nodiscard]] virtual code::Instructions arithmetic(const fs::path& /*compiled*/,
                                                      const std::string& /*symbol*/) const {
    return {};
  }

  /// The command that serves jobs for the program. Programs with the same command share a process.
  [[nodiscard]] virtual Strings runner(const fs::path& program) const = 0;
};

std::unique_ptr<Backend> make_host_backend(const toolchain::Machine& machine);
std::unique_ptr<Backend> make_cuda_backend(const toolchain::Machine& machine);
std::unique_ptr<Backend> make_aarch64_backend(const toolchain::Machine& machine);
std::unique_ptr<Backend> make_fortran_backend(const toolchain::Machine& machine);

using BackendsByName = std::map<std::string, std::unique_ptr<Backend>>;
void add_library_backends(const toolchain::Machine& machine, BackendsByName& backends);
/// What runner::open_library needs for a variant of BLAS, cuBLAS, OpenCL or CLBlast.
runner::Settings library_settings(const plan::Configuration& configuration);

/// The back ends that variants/axes.json names.
class Backends {
 public:
  explicit Backends(const toolchain::Machine& machine) {
    by_name_["host"] = make_host_backend(machine);
    by_name_["cuda"] = make_cuda_backend(machine);
    by_name_["aarch64"] = make_aarch64_backend(machine);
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
