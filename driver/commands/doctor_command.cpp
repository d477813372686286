#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "driver/commands/commands.hpp"
#include "driver/commands/requirements.hpp"
#include "driver/intervene/source/pin/libclang_search.hpp"
#include "driver/numerics/saved/variable_files.hpp"
#include "driver/plan/plan.hpp"
#include "driver/report/python.hpp"
#include "driver/subject/backend/flag_prober.hpp"
#include "driver/toolchain/optional.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::commands {
namespace {

/// A tool or device that fpmatrix can use, with its purpose and how to get it.
struct Need {
  std::string name;
  std::string found;  ///< Empty if it is missing.
  std::string purpose;
  std::string remedy;
};

std::string located(const std::optional<fs::path>& path) {
  return path ? path->string() : "";
}

Need need_of(const Tool& tool) {
  return {tool.name, located(find_tool(tool.name)), tool.purpose, tool.remedy};
}

Need libclang_need() {
  const pin::Libclang& library = pin::chosen_libclang();
  const std::string found =
      fmt::format("{} {}", fmt::join(library.version, "."), library.file.string());
  return {"libclang", library.problem.empty() ? found : "", "confirmed lines", library.problem};
}

std::vector<Need> needs(const toolchain::Machine& machine,
                        const std::vector<toolchain::Compiler>& compilers) {
  std::vector<Need> all;
  for (const toolchain::Family& family : toolchain::families()) {
    Strings found;
    for (const toolchain::Compiler& compiler : compilers) {
      if (&compiler.traits() == &family)
        found.push_back(compiler.version + " " + compiler.path.string());
    }
    const std::string kind = family.host.empty() ? family.name : "CUDA";
    all.push_back({family.name, join(found, ", "), kind + " variants", family.install});
  }
  const std::string python_problem = report::python_problem();
  const auto& gpu = machine.gpu;
  const std::vector<Need> tools = {
      {"GPU",
       gpu ? fmt::format("{}, sm_{}, CUDA {}", gpu->name, gpu->architecture, gpu->driver) : "",
       "running CUDA variants; they are still built and read", machine.why_no_gpu},
      need_of(ninja_tool),
      need_of(objdump_tool),
      need_of(nvdisasm_tool),
      {"racecheck", located(find_tool("compute-sanitizer")),
       "telling a race on the GPU from the order of a sum",
       "install compute-sanitizer, which is part of the CUDA Toolkit"},
      {"MPFR", located(find_helper("fpmatrix-reference")), "exact references",
       "apt install libmpfr-dev, and build again"},
      libclang_need(),
      {"Python", python_problem.empty() ? report::python_program() : "", "reports",
       python_problem + "; " + report::python_remedy()},
  };
  append(all, tools);
  for (const compare::FormatLibrary& library : compare::format_libraries())
    all.push_back(
        {library.name, library.version, "reading " + library.name + " files", library.remedy});
  return all;
}

std::vector<Need> optional_needs(const std::vector<toolchain::Compiler>& compilers) {
  std::vector<Need> all;
  for (const toolchain::OptionalFamily& family : toolchain::optional_families()) {
    try {
      for (const toolchain::Compiler& found : family.find(compilers)) {
        all.push_back({family.name, fmt::format("{}: {}", found.id, found.banner)});
      }
    } catch (const Error& error) {
      all.push_back({family.name, "", family.purpose, error.what() + ("; " + family.remedy)});
    }
  }
  return all;
}

void print_needs(const std::vector<Need>& all, const Painter& paint) {
  for (const Need& need : all) {
    if (need.found.empty()) {
      fmt::print("  {} {:<9} needed for {} ({})\n", paint(TextColour::yellow, "missing"), need.name,
                 need.purpose, need.remedy);
    } else {
      fmt::print("  {} {:<9} {}\n", paint(TextColour::green, "found  "), need.name, need.found);
    }
  }
}

void print_coverage(const toolchain::Machine& machine,
                    const std::vector<toolchain::Compiler>& compilers, const Context& context) {
  const plan::Catalog& catalog = plan::catalog();
  const auto plan = plan::make_plan(plan::load_matrix("default", catalog), {}, compilers, catalog);
  const ScratchFolder scratch;
  build::Builder builder(scratch.path(), context.jobs);
  const backend::Backends backends(machine);
  backend::FlagProber prober(backends, builder);
  prober.probe(plan);

  fmt::print("\n{}\n", context.paint(TextColour::bold, "The default matrix here"));
  for (const toolchain::Compiler& compiler : compilers) {
    int runs = 0;
    int total = 0;
    std::map<std::string, int> unable;
    for (const plan::Configuration& configuration : plan) {
      if (&configuration.compiler() != &compiler) continue;
      ++total;
      const std::string obstacle = backends.of(configuration).obstacle(configuration);
      if (const backend::FlagVerdict* refusal = prober.refusal(configuration)) {
        ++unable[fmt::format("{} is {}: {}", join(refusal->flags, " "), refusal->kind_name(),
                             refusal->reason)];
      } else if (!obstacle.empty()) {
        ++unable["built but not run: " + obstacle];
      } else {
        ++runs;
      }
    }
    fmt::print("  {}: {} of {} can run\n", compiler.id, runs, counted(total, "variant"));
    for (const auto& [reason, count] : unable) fmt::print("    {:>3}  {}\n", count, reason);
  }
}

int run_doctor(const Context& context) {
  const toolchain::Machine machine = toolchain::probe_machine();
  const std::vector<toolchain::Compiler> compilers = toolchain::discover_compilers();
  fmt::print("{}\n  {}, {}, {}\n", context.paint(TextColour::bold, "This machine"), machine.cpu,
             machine.system, machine.libc);
  print_needs(needs(machine, compilers), context.paint);
  fmt::print("\n{}\n",
             context.paint(TextColour::bold, "Back ends that a matrix or a variant may name"));
  print_needs(optional_needs(compilers), context.paint);
  std::fflush(stdout);
  const bool has_host_compiler = std::any_of(compilers.begin(), compilers.end(),
                                             [](auto& compiler) { return !compiler.is_cuda(); });
  if (has_host_compiler && find_program("ninja")) print_coverage(machine, compilers, context);
  return 0;
}

}  // namespace

Subcommand doctor_command() {
  auto machine_alone = std::make_shared<bool>();
  return {"doctor",
          "Show what this machine can cover, and how to get the rest",
          {{"--machine", machine_alone.get(), "Print just its CPU, GPU and system, as JSON"}},
          [machine_alone](const Context& context) {
            if (!*machine_alone) return run_doctor(context);
            fmt::print("{}\n", dump_json(toolchain::machine_facts(toolchain::probe_machine())));
            return 0;
          }};
}

}  // namespace fpmatrix::commands
