#include "driver/experiment/program/device_code_files.hpp"

#include "driver/experiment/program/own_flags.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/subject/program/device_code.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::experiment {
namespace {

const std::string registration = "__cudaRegisterFatBinary";

std::string variable_of(std::size_t source) {
  return fmt::format("FPMATRIX_FATBIN_{}", source);
}

void require_made(const build::Builder& builder, const fs::path& output) {
  if (const build::Outcome made = builder.outcome(output); !made.ok) throw Error("{}", made.log);
}

}  // namespace

Strings ptx_of(ProgramBuilds& builds, const Recipe& recipe, const Subset& sources) {
  build::Builder builder = builds.step_builder();
  std::vector<fs::path> files;
  for (const std::size_t source : sources) {
    program::Source compiled = builds.program().sources[source];
    if (!recipe.overlay.sources.empty() && !recipe.overlay.sources[source].file.empty()) {
      const program::Overlay::Source& edited = recipe.overlay.sources[source];
      compiled.file = edited.file;
      compiled.flags.insert(compiled.flags.begin(), edited.flags.begin(), edited.flags.end());
    }
    files.push_back(
        builder.add(program::ptx_step(builds.known_as(recipe).build, compiled, builds.gpu())));
  }
  builder.build("");
  Strings modules;
  for (const fs::path& file : files) {
    require_made(builder, file);
    modules.push_back(read_file(file));
  }
  return modules;
}

Recipe loading_device_code(ProgramBuilds& builds, Recipe recipe, const Subset& sources) {
  const program::Built built = builds.built(recipe);
  const fs::path loader = resource_path("kernels/runners/device_switches.c");
  build::Builder builder = builds.step_builder();
  recipe.overlay.sources.resize(built.objects.size());
  Digest identity;
  for (const std::size_t source : sources) {
    const fs::path& object = built.objects[source];
    if (!has_text(read_file(object), registration)) {
      throw Error("relocatable device code (-rdc) cannot be rewritten");
    }
    const std::string name = fmt::format("fpm_register_{}", source);
    const fs::path renamed =
        builder.add({"switches.o",
                     {"objcopy", fmt::format("--redefine-sym={}={}", registration, name), object,
                      build::output_word},
                     {object}});
    const fs::path own =
        builder.add({"switches.o",
                     {toolchain::default_program(program::Language::c), "-fPIC",
                      "-DREGISTER=" + name, fmt::format("-DVARIABLE=\"{}\"", variable_of(source)),
                      "-c", loader, "-o", build::output_word},
                     {loader}});
    const fs::path joined = builder.add(
        {"switches.o", {"ld", "-r", renamed, own, "-o", build::output_word}, {renamed, own}});
    recipe.overlay.sources[source].object = joined;
    identity.add(joined.string());
  }
  recipe.overlay.id = identity.add(recipe.overlay.id).hex();
  builder.build("");
  for (const std::size_t source : sources) {
    require_made(builder, recipe.overlay.sources[source].object);
  }
  return recipe;
}

Recipe for_longer_ptx(const ProgramBuilds& builds, const Recipe& recipe) {
  // With more registers than this, a block of 1,024 threads could not be launched.
  Strings flags{"-maxrregcount=64"};
  // Code for another GPU would be compiled again by the driver, within the run's time limit.
  const Strings own = builds.gpu() != 0 ? in_force(recipe, builds.program()).flags : Strings();
  const bool names_target = std::any_of(own.begin(), own.end(), [](const std::string& flag) {
    return has_text(flag, "-arch") || has_text(flag, "arch=compute_");
  });
  if (!names_target) flags.push_back(fmt::format("-arch=sm_{}", builds.gpu()));
  return recipe.with(flags);
}

std::vector<Environment> device_code_variables(ProgramBuilds& builds, const Recipe& recipe,
                                               const std::vector<DeviceCode>& versions) {
  build::Builder builder = builds.step_builder();
  std::vector<Environment> environments(versions.size());
  for (std::size_t i = 0; i < versions.size(); ++i) {
    for (const auto& [source, ptx] : versions[i]) {
      environments[i][variable_of(source)] = builder.add(program::assembling_ptx_step(
          program::for_source(recipe.build, builds.program().sources[source]),
          write_by_content(builder.folder(), ptx, ".ptx"), "fatbin", builds.gpu()));
    }
  }
  builder.build("");
  for (const Environment& environment : environments) {
    for (const auto& [variable, file] : environment) require_made(builder, file);
  }
  return environments;
}

}  // namespace fpmatrix::experiment
