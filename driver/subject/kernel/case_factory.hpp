#pragma once

#include <deque>
#include <map>

#include "driver/build/builder.hpp"
#include "driver/subject/kernel/kernel.hpp"
#include "driver/toolchain/compiler.hpp"
#include "support/json.hpp"

namespace fpmatrix::kernel {

constexpr int max_size = 1 << 20;
/// Of one kernel's inputs together, and of its outputs.
constexpr long max_elements = 1 << 24;

struct InputOptions {
  int seed = 1;
  std::optional<Distribution> distribution;  ///< Replaces the kernels' own.
  double timeout_seconds = 0;                ///< That of a variant; a reference is given more.
  /// If any: all of a kernel's inputs, end to end, in place of drawn ones.
  std::vector<double> given;
  Strings compiler_launcher;
};

/// Makes cases: asks kernels for their shapes, draws their inputs and evaluates their references.
/// All of it is kept in the work folder.
class CaseFactory {
 public:
  /// Compiles the kernels as their own references, unless `saved` has them. A bad kernel file
  /// throws Error.
  CaseFactory(const std::vector<KernelFile>& kernels, const toolchain::Compiler& compiler,
              build::Builder& builder, const InputOptions& options, const Json& saved = {});

  [[nodiscard]] Json saved() const;
  /// Of the kernel's text, with the headers of its own.
  [[nodiscard]] std::string source_digest(const KernelFile& kernel) const;
  /// The digest of each file that the kernels include, by path. Empty if they were not compiled.
  [[nodiscard]] const std::map<std::string, std::string>& sources() const { return sources_; }

  [[nodiscard]] const Shape& shape(const KernelFile& kernel, int size);
  /// The shape's n, or nothing if the kernel has no valid shape at that size.
  [[nodiscard]] std::optional<int> length(const KernelFile& kernel, int size);

  struct Wanted {
    const KernelFile* kernel;
    const host_ref::Precision* precision;
    int size;
  };
  /// The cases live as long as the casebook.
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
