#include <fmt/format.h>

#include "driver/code/reader.hpp"
#include "driver/subject/backend/direct_link.hpp"
#include "driver/subject/backend/steps.hpp"
#include "driver/toolchain/settings.hpp"
#include "support/architecture.hpp"
#include "support/resources.hpp"

namespace fpmatrix::backend {
namespace {

class HostBackend : public Backend {
 public:
  explicit HostBackend(const toolchain::Machine& machine) : machine_(machine) {}

  /// Only x86 has f80. AArch64's long double has 113 bits.
  [[nodiscard]] bool has(const host_ref::Precision& precision) const override {
    return precision.data.bytes > 2 &&
           (native_architecture == Architecture::x86 || precision.data.bytes <= 8);
  }

  [[nodiscard]] std::string obstacle(const plan::Configuration& configuration) const override {
    return missing_cpu_feature(machine_, configuration);
  }

  [[nodiscard]] std::string math_library(const plan::Configuration& configuration) const override {
    const std::string& own = configuration.compiler().traits().math_library;
    return (own.empty() ? machine_.libc : own) + (is_32_bit(configuration) ? " (32-bit)" : "");
  }

  [[nodiscard]] std::string entry(const std::string& symbol, const std::string& parameters,
                                  const std::string& call) const override {
    return fmt::format(
        "extern \"C\" void {}(int items, int n, {}) {{\n"
        "  for (int i = 0; i < items; ++i) {};\n}}\n",
        symbol, parameters, call);
  }

  [[nodiscard]] std::string entry_table(const Strings& symbols) const override {
    return fmt::format(
        "using Entry = void (*)();\n"
        "extern \"C\" const char* const fpmatrix_symbols[] = {{\"{}\", nullptr}};\n"
        "extern \"C\" const Entry fpmatrix_entries[] = {{(Entry){}}};\n",
        join(symbols, "\", \""), join(symbols, ", (Entry)"));
  }

  [[nodiscard]] build::Step compile(const plan::Configuration& configuration,
                                    const fs::path& source, bool lines) const override {
    // The GNU dialect is the compilers' default; -std=c++20 would imply
    // -fexcess-precision=standard.
    const toolchain::Compiler& compiler = configuration.compiler();
    Strings words = configuration.flags().compile;
    // A compiler of Fortran alone compiles no kernel, but its flags are probed.
    if (!compiler.traits().compiles(toolchain::Language::cxx)) {
      append(words, {"-c", source, "-o", build::output_word});
      return {configuration.id() + ".o", compiler.command(words), {source}, compiler.identity};
    }
    words.insert(words.begin(), {"-std=gnu++20", "-c"});
    // The flags are not recorded in the object, so that equal code gives equal files. DWARF 4 is
    // used because objdump loses the inlined frames of clang's DWARF 5.
    if (lines) append(words, {"-g1", "-gdwarf-4", "-gno-record-gcc-switches", "-gz=none"});
    append(words, configuration.compiler().traits().flags.kernels);
    return compile_step(configuration.compiler(), words, source, configuration.id() + ".o");
  }

  [[nodiscard]] build::Step link(const plan::Configuration& configuration,
                                 const std::vector<fs::path>& compiled) const override {
    return link_step(configuration, compiled, {"-Wl,--as-needed"});
  }

  LinkedFiles finish(build::Builder& builder, const plan::Configuration& configuration,
                     const fs::path& compiled) const override {
    Strings strict = {"-std=gnu++20", "-c", "-O1"};
    if (is_32_bit(configuration)) strict.emplace_back("-m32");
    append(strict, configuration.compiler().traits().flags.runner);
    const toolchain::FlagRules& rules =
        flag_rules(configuration.compiler(), toolchain::Language::cxx);
    if (flushes_in_main(configuration.flags().compile, rules))
      strict.push_back(rules.flush_in_main);
    const fs::path main =
        builder.add(compile_step(configuration.compiler(), strict,
                                 resource_path("kernels/runners/host_runner.cpp"), "runner.o"));
    LinkedFiles product{.program =
                            builder.add(linked_directly(link(configuration, {main, compiled})))};
    add_listing(builder, code::view_of(native_architecture), compiled, product);
    return product;
  }

  [[nodiscard]] Strings runner(const fs::path& program) const override { return {program}; }

 private:
  static bool is_32_bit(const plan::Configuration& configuration) {
    return contains(configuration.flags().link, "-m32");
  }

  const toolchain::Machine& machine_;
};

}  // namespace

std::unique_ptr<Backend> make_host_backend(const toolchain::Machine& machine) {
  return std::make_unique<HostBackend>(machine);
}

}  // namespace fpmatrix::backend
