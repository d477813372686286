#include "driver/experiment/program/switched_builds.hpp"

#include "driver/subject/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::experiment {

bool takes_switches(const ProgramBuilds& builds, const Recipe& recipe, std::size_t source) {
  const Build own = program::for_source(recipe.build_of(source), builds.program().sources[source]);
  if (own.compiler.on_gpu) return false;
  const toolchain::Settings settings = resolve(own.flags, builds.rules({own}));
  return !contains(own.flags, "-masm=intel") &&
         settings.at(setting_of("-m64", builds.rules({own}))) == "-m64";
}

Strings switchable_assembly(ProgramBuilds& builds, const Recipe& recipe, const Subset& sources,
                            bool separates_functions) {
  const Build own = program::for_source(recipe.build, builds.program().sources[sources.front()]);
  const FlagRules& rules = builds.rules({own});
  Strings flags = rules.switchable;
  append(flags, separates_functions ? rules.separate_functions : rules.exact_lines);
  Strings texts;
  for (build::Outcome& outcome : builds.assembly(recipe, sources, flags)) {
    if (!outcome.ok) throw Error("{}", outcome.log);
    texts.push_back(std::move(outcome.log));
  }
  return texts;
}

fs::path write_by_content(const fs::path& folder, const std::string& text, const char* extension) {
  fs::path file = folder / (Digest().add(text).hex() + extension);
  if (!fs::exists(file)) write_file(file, text);
  return file;
}

Recipe with_assembly(ProgramBuilds& builds, Recipe recipe,
                     const std::map<std::size_t, Strings>& texts) {
  const std::vector<program::Source>& sources = builds.program().sources;
  build::Builder builder = builds.step_builder();
  const auto compile = [&](std::size_t source, const fs::path& file, const Strings& flags) {
    const toolchain::Compiler compiler =
        program::for_source(recipe.build_of(source), sources[source]).compiler;
    const Build build = Build{compiler, flags}.with({"-c", file, "-o", build::output_word});
    return builder.add({"switches.o", build.words(), {file}, compiler.identity});
  };
  std::vector<fs::path> objects{compile(texts.begin()->first,
                                        resource_path("kernels/runners/switches.c"),
                                        {"-O1", "-fPIC", "-x", "c"})};
  recipe.overlay.link_inputs.push_back(objects.front());
  recipe.overlay.sources.assign(sources.size(), {});
  Digest identity;
  for (const auto& [source, files] : texts) {
    build::Step joining{"switches.o", {"ld", "-r", "-o", build::output_word}};
    for (const std::string& text : files) {
      joining.inputs.push_back(compile(source, write_by_content(builder.folder(), text, ".s"), {}));
      joining.command.push_back(joining.inputs.back());
    }
    objects.push_back(files.size() == 1 ? joining.inputs.front() : builder.add(joining));
    recipe.overlay.sources[source].object = objects.back();
    identity.add(objects.back().string());
  }
  recipe.overlay.id = identity.hex();
  builder.build("");
  for (const fs::path& object : objects) {
    if (const build::Outcome made = builder.outcome(object); !made.ok) throw Error("{}", made.log);
  }
  if (const program::Built built = builds.built(recipe); !built.ok()) {
    throw Error("{}", built.outcome.log);
  }
  return recipe;
}

Trial switched_trial(const ProgramBuilds& builds, const Recipe& recipe,
                     const std::vector<assembly::SwitchState>& states) {
  // A probe writes its marks into this file, so each recipe has its own.
  const fs::path folder = fs::absolute(builds.scratch()) / "switches" / recipe.key();
  const std::string content = assembly::states_file(states);
  const fs::path file = folder / Digest().add(content).hex();
  write_if_changed(file, content);
  return {recipe, {{assembly::switches_variable, file}}};
}

std::string unswitched_note(std::size_t count, const std::string& mnemonic,
                            const code::SourceLine& place) {
  return fmt::format("{} cannot be switched, such as {} at {}:{}", counted(count, "instruction"),
                     mnemonic, fs::path(place.file).filename().string(), place.line);
}

}  // namespace fpmatrix::experiment
