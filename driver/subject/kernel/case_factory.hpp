#pragma once

#include <deque>
#include <map>

#include "driver/build/builder.hpp"
#include "driver/subject/kernel/kernel.hpp"
#include "driver/toolchain/compiler.hpp"
#include "support/json.hpp"

namespace fpmatrix::kernel {

constexpr int max_size = 1 << 20;
/// The limit on a kernel's total input elements, and separately on its output elements.
constexpr long max_elements = 1 << 24;

struct InputOptions {
  int seed = 1;
  /// If set, it replaces the kernels' own distributions.
  std::optional<Distribution> distribution;
  double timeout_seconds = 0;  ///< A variant's timeout. A reference gets a longer one.
  /// If not empty, these values replace the random inputs. They are all of a kernel's input arrays,
  /// concatenated.
  std::vector<double> given;
  Strings compiler_launcher;
};

/// Makes cases. It asks kernels for their shapes, generates their inputs and evaluates their
/// references. All of these are cached in the work folder.
class CaseFactory {
 public:
  /// Compiles the kernels for exact evaluation, unless `saved` lists them as already compiled.
  /// Throws Error for a bad kernel file.
  CaseFactory(const std::vector<KernelFile>& kernels, const toolchain::Compiler& compiler,
              build::Builder& builder, const InputOptions& options, const Json& saved = {});

  [[nodiscard]] Json saved() const;
  /// Returns a digest of the kernel's source and of its own headers.
  [[nodiscard]] std::string source_digest(const KernelFile& kernel) const;
  /// Returns the digest of each file that the kernels include, by path. The map is empty if the
  /// constructor did not compile them.
  [[nodiscard]] const std::map<std::string, std::string>& sources() const { return sources_; }

  [[nodiscard]] const Shape& shape(const KernelFile& kernel, int size);
  /// Returns the shape's n, or nothing if the kernel has no valid shape at that size.
  [[nodiscard]] std::optional<int> length(const KernelFile& kernel, int size);

  struct Wanted {
    const KernelFile* kernel;
    const host_ref::Precision* precision;
    int size;
  };
  /// Makes the wanted cases. They stay valid as long as this CaseFactory does.
  Cases make(const std::vector<Wanted>& wanted);

 private:
  struct Library {
    fs::path path;
    std::string digest;
    std::string source_digest;
    std::vector<const KernelFile*> kernels;
  };
  void compile(const toolchain::Compiler& compiler, build::Builder& builder);
  void note_sources(Library& library);
  void draw_inputs(Case& made) const;
  void evaluate_reference(Case& made) const;
  [[nodiscard]] std::string ask(const Library& library, const Strings& arguments,
                                const std::string& subject) const;

  fs::path folder_;
  int jobs_;
  InputOptions options_;
  fs::path program_;
  std::map<int, Library> libraries_;
  std::map<std::string, std::string> sources_;
  std::map<std::pair<const KernelFile*, int>, Shape> shapes_;
  std::deque<Case> cases_;
};

}  // namespace fpmatrix::kernel
