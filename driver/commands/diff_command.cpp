#include <memory>

#include "driver/commands/commands.hpp"
#include "driver/report/terminal_diff.hpp"

namespace fpmatrix::commands {

Subcommand diff_command() {
  const auto arguments = std::make_shared<report::DiffArguments>();
  return {"diff",
          "Show how two variants' code differs",
          {{"DIR", &arguments->folder, "A study's output folder", "", {}, true},
           {"KERNEL",
            &arguments->kernel,
            "The kernel's or the program's name, or a function or file of the program",
            "",
            {},
            true},
           {"A", &arguments->variants[0], "A variant's id, such as gcc-12,opt=O2", "", {}, true},
           {"B", &arguments->variants[1], "The variant to compare it with", "", {}, true},
           {"--precision", &arguments->precision, "Default: the first in which the results differ",
            "NAME"},
           {"--view",
            &arguments->view,
            "Default: every view that applies",
            "VIEW",
            {"x86", "ptx", "sass"}},
           {"--side-by-side", &arguments->side_by_side, "Two columns in place of one"},
           {"--all", &arguments->all, "Every instruction, as the disassembler lists it"}},
          [arguments](const Context& context) {
            report::print_diff(*arguments, context.paint);
            return 0;
          }};
}

}  // namespace fpmatrix::commands
