#include "driver/experiment/program/program_builds.hpp"
#include "driver/subject/program/device_code.hpp"
#include "driver/subject/program/drivers.hpp"
#include "driver/toolchain/machine.hpp"
#include "support/error.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::experiment {
namespace {

using program::Language;

/// Returns the GPU's architecture, or 0 if the program uses none. Throws Error if it needs a GPU
/// and there is none: every CUDA call would fail, and most programs would then print the same wrong
/// numbers in both builds.
int require_gpu_if_used(const program::Built& built, const program::Program& program,
                        const Strings& launcher) {
  const auto uses_gpu = [](const fs::path& object) {
    const std::string bytes = read_file(object);
    return has_text(bytes, "cudaLaunchKernel") || has_text(bytes, "cudaMalloc");
  };
  if (!program.has(Language::cuda)) return 0;
  if (std::none_of(built.objects.begin(), built.objects.end(), uses_gpu)) return 0;
  const toolchain::Machine machine =
      toolchain::probe_machine(launcher.empty() ? program.launcher : launcher);
  if (!machine.gpu) {
    throw Error("the program builds, but it needs a GPU to run: {}", machine.why_no_gpu);
  }
  return machine.gpu->architecture;
}

}  // namespace

const FlagRules& rules_for(const Build& build, const program::Program& program) {
  Language language = Language::c;
  for (const program::Source& source : program.sources) {
    language = std::max(language, build.language(source));
  }
  return flag_rules(build.compiler, language);
}

ProgramBuilds::ProgramBuilds(const program::Program& program, const Recipe& a, const Recipe& b,
                             const fs::path& scratch, int jobs)
    : program_(program),
      scratch_(scratch),
      jobs_(jobs),
      whole_a_(a),
      whole_b_(b),
      a_(a),
      b_(b),
      builder_(program, scratch / "build", jobs) {}

std::array<program::Built, 2> ProgramBuilds::build_sides() {
  for (const program::Source& source : program_.sources) {
    // Start on the PTX now. The search will read it, and nvcc takes a second to make it.
    if (source.language != Language::cuda || jobs_ < 4) continue;
    for (const Recipe* side : {&a_, &b_}) {
      if (side->build.compiler.is_cuda())
        builder_.prefetch(program::ptx_step(side->build, source, 0));
    }
  }
  const auto sides = builder_.build({a_, b_});
  for (const int side : {0, 1}) {
    if (sides[side].ok()) continue;
    throw Error("build {} ({}) failed:\n{}", "AB"[side], (side == 0 ? a_ : b_).build.text(),
                sides[side].failure());
  }
  gpu_ = require_gpu_if_used(sides[0], program_, a_.launch.launcher);
  return {sides[0], sides[1]};
}

bool ProgramBuilds::has_device_code(const Recipe& recipe, std::size_t source) const {
  const program::Source& own = program_.sources[source];
  return own.language == Language::cuda && (recipe.build.compiler.is_cuda() || !own.compiler) &&
         program::for_source(recipe.build, own).compiler.on_gpu;
}

const FlagRules& ProgramBuilds::rules(const Recipe& recipe) const {
  return rules_for(recipe.build, program());
}

Recipe ProgramBuilds::edit(const Recipe& recipe, const Choices& choices) const {
  Recipe result = recipe;
  result.build.flags =
      edited(recipe.build.flags, choices, toolchain::Phase::compile, rules(recipe));
  result.link_flags = edited(recipe.linking(), choices, toolchain::Phase::link, rules(recipe));
  return result;
}

void ProgramBuilds::narrow_to(const std::optional<Subset>& sources) {
  a_ = whole_a_;
  b_ = whole_b_;
  for (std::size_t i = 0; sources && i < program().sources.size(); ++i) {
    if (contains(*sources, i)) continue;
    a_.other_builds[i] = a_.build;
    b_.other_builds[i] = b_.build;
  }
}

Subset ProgramBuilds::open_sources() const {
  Subset open;
  for (std::size_t i = 0; i < program().sources.size(); ++i) {
    if (!a_.other_builds.contains(i)) open.push_back(i);
  }
  return open;
}

Recipe ProgramBuilds::known_as(const Recipe& recipe) const {
  const auto plan = [](const Build& build) {
    return toolchain::cuda_plan(build.compiler, build.flags);
  };
  const auto builds_as = [&](const Recipe& side) {
    Recipe twin = recipe;
    twin.build.flags = side.build.flags;
    twin.link_flags = side.link_flags;
    if (twin.key() != side.key() || recipe.linking() != recipe.build.flags) return false;
    return std::all_of(program().sources.begin(), program().sources.end(), [&](auto& source) {
      const Build ours = program::for_source(recipe.build, source);
      const Build theirs = program::for_source(side.build, source);
      return ours.words() == theirs.words() ||
             (ours.compiler.on_gpu && !plan(ours).empty() && plan(ours) == plan(theirs));
    });
  };
  if (!takes_shortcuts || !recipe.build.compiler.on_gpu) return recipe;
  for (const Recipe* side : {&whole_a_, &whole_b_, &a_, &b_}) {
    if (recipe.key() == side->key() || builds_as(*side)) return *side;
  }
  return recipe;
}

std::vector<program::Built> ProgramBuilds::build_all(const std::vector<Recipe>& recipes,
                                                     const std::string& label) {
  std::vector<Recipe> known;
  known.reserve(recipes.size());
  for (const Recipe& recipe : recipes) {
    known.push_back(builder_.has_built(recipe) ? recipe : known_as(recipe));
  }
  return builder_.build(known, label);
}

program::Built ProgramBuilds::built(const Recipe& recipe) {
  return build_all({recipe}).front();
}

program::Built ProgramBuilds::build_with_guess(const Recipe& recipe, const Recipe* next) {
  // Building the next recipe speculatively pays only if builds are slow and leave a core idle.
  const bool worthwhile = jobs_ > std::ssize(program().sources) && !is_narrowed() &&
                          (program().has(Language::cxx) || program().has(Language::cuda));
  std::vector<Recipe> recipes{recipe};
  if (next != nullptr && worthwhile && !builder_.has_built(recipe)) recipes.push_back(*next);
  return build_all(recipes).front();
}

}  // namespace fpmatrix::experiment
