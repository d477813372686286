#include "driver/experiment/program/switched_builds.hpp"

#include "driver/subject/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::experiment {

bool takes_switches(const ProgramBuilds& builds, const Recipe& recipe, std::size_t source) {
  const Build own = program::for_source(recipe.build_of(source), builds.program().sources[source]);
  if (own.compiler.on_gpu || own.compiler.architecture != Architecture::x86) return false;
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

Strings host_assembly(ProgramBuilds& builds, const Recipe& recipe) {
  const std::vector<program::Source>& sources = builds.program().sources;
  if (sources.empty()) throw Error("roundings can be changed only if the sources are given");
  std::array<Subset, 2> groups;  // CUDA's compiler takes other flags than the host's.
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const bool is_cuda = program::for_source(recipe.build, sources[i]).compiler.is_cuda();
    if (!is_cuda && sources[i].language == program::Language::cuda)
      throw Error("the roundings of CUDA code can be changed only if nvcc builds it");
    if (!is_cuda && !takes_switches(builds, recipe, i))
      throw Error("only 64-bit x86 code in AT&T syntax can be rewritten");
    groups[is_cuda ? 1 : 0].push_back(i);
  }
  Strings texts(sources.size());
  for (const Subset& group : groups) {
    Strings made = group.empty() ? Strings() : switchable_assembly(builds, recipe, group, false);
    for (std::size_t k = 0; k < group.size(); ++k) texts[group[k]] = std::move(made[k]);
  }
  return texts;
}

fs::path write_by_content(const fs::path& folder, const std::string& text, const char* extension) {
  fs::path file = folder / (Digest().add(text).hex() + extension);
  if (!fs::exists(file)) write_file(file, text);
  return file;
}

Recipe with_assembly(ProgramBuilds& builds, Recipe recipe,
                     const std::map<std::size_t, Strings>& texts, const Strings& runtimes) {
  const std::vector<program::Source>& sources = builds.program().sources;
  build::Builder builder = builds.step_builder();
  const auto compile = [&](std::size_t source, const fs::path& file, Strings flags) {
    toolchain::Compiler compiler =
        program::for_source(recipe.build_of(source), sources[source]).compiler;
    // flang names its files as DWARF 5 does, and has no assembler of its own.
    if (flags.empty() && !compiler.is_cuda() && !compiler.traits().compiles(program::Language::c))
      flags.emplace_back("-Wa,--gdwarf-5");
    if (!compiler.traits().compiles(program::Language::c))
      compiler = toolchain::identify_compiler(toolchain::default_program(program::Language::c));
    const Build build = Build{compiler, flags}.with({"-c", file, "-o", build::output_word});
    return builder.add({"switches.o", build.words(), {file}, compiler.identity});
  };
  std::vector<fs::path> objects;
  for (const std::string& runtime : runtimes) {
    objects.push_back(compile(texts.begin()->first, resource_path("kernels/runners") / runtime,
                              {"-O1", "-fPIC", "-x", "c"}));
    recipe.overlay.link_inputs.push_back(objects.back());
  }
  recipe.overlay.sources.assign(sources.size(), {});
  Digest identity;
  for (const auto& [source, files] : texts) {
    build::Step joining{"switches.o", {toolchain_program("ld"), "-r", "-o", build::output_word}};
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
