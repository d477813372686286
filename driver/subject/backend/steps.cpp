#include "driver/subject/backend/steps.hpp"

#include "driver/code/reader.hpp"
#include "support/resources.hpp"

namespace fpmatrix::backend {

build::Step compile_step(const toolchain::Compiler& compiler, const Strings& flags,
                         const fs::path& source, std::string name) {
  static const fs::path kernel_api = resource_path("kernels/include");
  Strings command = compiler.command(flags);
  for (const std::string& word :
       Strings{"-MD", "-MF", build::depfile_word, "-MT", build::target_word}) {
    // nvcc's own -MD preprocesses a second time, and lists every file that a #line names.
    if (compiler.is_cuda()) command.emplace_back("-Xcompiler");
    command.push_back(word);
  }
  append(command, {"-I", kernel_api, source, "-o", build::output_word});
  return {.name = std::move(name),
          .command = command,
          .inputs = {source},
          .tool_identity = compiler.identity,
          .may_use_server = compiler.may_use_server()};
}

build::Step link_step(const plan::Configuration& configuration,
                      const std::vector<fs::path>& compiled, const Strings& more) {
  Strings command = configuration.compiler().command(configuration.flags().link);
  command.insert(command.end(), compiled.begin(), compiled.end());
  append(command, more);
  append(command, {"-o", build::output_word});
  return {.name = configuration.id() + ".exe",
          .command = command,
          .inputs = compiled,
          .tool_identity = configuration.compiler().identity,
          .may_use_server = configuration.compiler().may_use_server()};
}

std::string missing_cpu_feature(const toolchain::Machine& machine,
                                const plan::Configuration& configuration) {
  for (const plan::Axis& axis : configuration.axis_set().axes) {
    for (const std::string& feature : configuration.chosen(axis).cpu_features) {
      if (!machine.cpu_features.contains(feature)) return "this CPU lacks " + feature;
    }
  }
  return {};
}

std::string missing_gpu(const toolchain::Machine& machine) {
  if (!machine.gpu) return "no GPU: " + machine.why_no_gpu;
  if (native_sm(machine) == machine.gpu->architecture) return {};
  return fmt::format("built for sm_{0}, and this GPU is sm_{1}; build with --gpu sm_{1}",
                     native_sm(machine), machine.gpu->architecture);
}

void add_listing(build::Builder& builder, code::View view, const fs::path& binary,
                 LinkedFiles& product) {
  if (const auto command = code::disassembly_command(view, binary)) {
    product.listings[view] = builder.add({.name = std::string("listing.") + code::view_name(view),
                                          .command = *command,
                                          .inputs = {binary},
                                          .is_slow = view == code::View::sass});
  }
}

}  // namespace fpmatrix::backend
