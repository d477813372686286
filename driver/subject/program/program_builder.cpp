#include "driver/subject/program/program_builder.hpp"

#include "driver/build/depfile.hpp"
#include "driver/subject/program/drivers.hpp"
#include "driver/subject/program/fortran.hpp"
#include "driver/subject/program/linking.hpp"
#include "driver/toolchain/command_line.hpp"
#include "support/digest.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::program {
namespace {

constexpr std::size_t most_commands_kept = 16;

bool is_overlaid(const Recipe& recipe, std::size_t source) {
  const std::vector<Overlay::Source>& sources = recipe.overlay.sources;
  return !sources.empty() && !(sources[source].file.empty() && sources[source].object.empty());
}

/// Returns a cache key. Compilations with equal keys give the same object.
std::string compilation_key(const Recipe& recipe, std::size_t source) {
  return Digest()
      .add(std::to_string(source))
      .add(recipe.build_of(source).words())
      .add(assignments_of(recipe.build_of(source).variables))
      .add(is_overlaid(recipe, source) ? recipe.overlay.id : "")
      .hex();
}

Build observed(const Build& build, const Source& source) {
  const Build own = for_source(build, source);
  return own.with(own.compiler.traits().flags.observing);
}

/// Gives __DATE__ and __TIME__ the values that SOURCE_DATE_EPOCH gives them in newer compilers.
void fix_build_date(Source& source) {
  const std::string text = read_file(source.path());
  if (has_text(text, "__DATE__")) source.flags.emplace_back(R"(-D__DATE__="Jan  1 2000")");
  if (has_text(text, "__TIME__")) source.flags.emplace_back(R"(-D__TIME__="00:00:00")");
}

/// Returns each link's depth, which is the length of the longest chain of links that it needs.
std::vector<int> depths_of(const std::vector<Link>& links) {
  std::vector<int> depths;
  for (const Link& link : links) {
    int depth = 0;
    for (const Link::Word& word : link.words) {
      if (word.link) depth = std::max(depth, depths.at(*word.link) + 1);
    }
    depths.push_back(depth);
  }
  return depths;
}

/// Removes the linker's --trace list of input files from its log, and returns those files.
std::set<std::string> take_trace(std::string& log) {
  std::set<std::string> files;
  std::string rest;
  for (const std::string_view line : split_lines(log)) {
    if (has_text(line, ": ") || has_text(line, "undefined")) {
      (rest += line) += '\n';
    } else {
      files.emplace(line);
    }
  }
  log = rest;
  return files;
}

/// Returns the steps' outcomes, with the text of each output in place of its log.
std::vector<build::Outcome> outcomes_with_text(const build::Builder& steps,
                                               const std::vector<fs::path>& outputs) {
  std::vector<build::Outcome> outcomes;
  for (const fs::path& output : outputs) {
    build::Outcome& outcome = outcomes.emplace_back(steps.outcome(output));
    if (outcome.ok) outcome.log = read_file(output);
  }
  return outcomes;
}

}  // namespace

const Build& Recipe::build_of(std::size_t source) const {
  const auto other = other_builds.find(source);
  return other == other_builds.end() ? build : other->second;
}

Recipe Recipe::with(const Strings& more) const {
  Recipe longer = *this;
  append(longer.build.flags, more);
  if (longer.link_flags) append(*longer.link_flags, more);

  return longer;
}

Recipe Recipe::with_variables(const Variables& variables) const {
  Recipe changed = *this;
  changed.launch.variables = variables;
  if (launch.command.empty()) changed.build.variables = read_by_builds(variables);
  return changed;
}

std::string Recipe::key() const {
  Digest digest;
  digest.add(build.compiler.command())
      .add(build.flags)
      .add(linking())
      .add(overlay.id)
      .add(overlay.link_inputs);
  digest.add(assignments_of(launch.variables)).add(launch.launcher).add(launch.command);
  for (const auto& [source, other] : other_builds) {
    digest.add(std::to_string(source)).add(other.compiler.command()).add(other.flags);
    digest.add(assignments_of(other.variables));
  }
  return digest.hex();
}

bool Built::may_read(std::size_t source, const fs::path& file) const {
  const fs::path& depfile = depfiles.at(source);
  if (!fs::exists(depfile)) return true;
  const Strings names = build::read_depfile(depfile);
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    const fs::path read = depfile.parent_path() / name;
    return !fs::exists(read) || fs::equivalent(read, file);
  });
}

std::string Built::failure() const {
  return fmt::format("  {}\n{}", shell_join(outcome.command), trim(outcome.log));
}

ProgramBuilder::ProgramBuilder(Program program, fs::path folder, int jobs)
    : program_(std::move(program)), folder_(std::move(folder)), jobs_(jobs) {
  Strings texts;
  for (Source& source : program_.sources) {
    const bool is_c_or_cxx = source.language == Language::c || source.language == Language::cxx;
    if (is_c_or_cxx && !source.file.empty()) fix_build_date(source);
    texts.push_back(source.language == Language::fortran ? read_file(source.path()) : "");
    includes_.push_back(fortran_includes(source));
  }
  module_needs_ = module_needs(texts);
}

fs::path ProgramBuilder::add_compilation(build::Builder& builder, const Build& build,
                                         const Overlay& overlay, std::size_t source,
                                         const Strings* assembly_flags) {
  const Source& original = program_.sources[source];
  auto [file, first_flags, object] =
      overlay.sources.empty() ? Overlay::Source() : overlay.sources[source];
  const bool to_assembly = assembly_flags != nullptr;
  const bool is_plain = file.empty() && !to_assembly;
  if (file.empty()) file = original.file;
  const Build own = observed(to_assembly ? build.with(*assembly_flags) : build, original);
  build::Step step{.name = original.file.filename().string() + (to_assembly ? ".s" : ".o"),
                   .command = own.words(),
                   .inputs = {original.folder / file},
                   .tool_identity = own.compiler.identity,
                   .folder = original.folder,
                   .launcher = program_.compiler_launcher,
                   .may_use_server = build.variables.empty() && own.compiler.may_use_server()};
  if (original.language == Language::fortran) {
    const auto modules_of = [&](const Digest& digest) {
      const fs::path folder = builder.folder() / "modules" / digest.hex();
      fs::create_directories(folder);
      return folder.string();
    };
    const std::string modules =
        modules_of(Digest().add(build.words()).add(assignments_of(build.variables)));
    // A changed source must not replace the modules that the other sources read.
    append(first_flags,
           {"-I", modules, "-J",
            is_plain ? modules : modules_of(Digest().add(own.words()).add(file.string()))});
    step.inputs.insert(step.inputs.end(), includes_[source].begin(), includes_[source].end());
    for (const std::size_t needed : module_needs_[source]) {
      step.inputs.push_back(add_compilation(builder, build, {}, needed));
    }
  } else {
    append(step.command, {"-MD", "-MF", build::depfile_word, "-MT", build::target_word});
  }
  step.command.insert(step.command.begin() + 1, first_flags.begin(), first_flags.end());
  // nvcc has no -S, but writes the host's assembly if its host compiler is told to.
  if (to_assembly)
    step.command.push_back(own.compiler.is_cuda() ? toolchain::host_prefix + "-S" : "-S");
  if (!to_assembly || own.compiler.is_cuda()) step.command.emplace_back("-c");
  append(step.command, {file, "-o", build::output_word});
  // An object that was made without precompiled headers is not made again with them.
  if (is_plain && build.variables.empty() && !fs::exists(builder.output_of(step)))
    headers_.use(own, original, step);
  return builder.add(with_variables(step, build.variables));
}

std::vector<build::Outcome> ProgramBuilder::assembly(const Recipe& recipe,
                                                     const std::vector<std::size_t>& sources,
                                                     const Strings& flags) {
  build::Builder steps = builder();
  std::vector<fs::path> outputs;
  outputs.reserve(sources.size());
  for (const std::size_t source : sources) {
    outputs.push_back(
        add_compilation(steps, recipe.build_of(source), recipe.overlay, source, &flags));
  }
  steps.build("");
  for (const auto& [extension, count] : steps.commands_run()) compilations_ += count;
  return outcomes_with_text(steps, outputs);
}

std::vector<build::Outcome> ProgramBuilder::preprocessed(const Recipe& recipe,
                                                         const std::vector<std::size_t>& sources) {
  build::Builder steps = builder();
  std::vector<fs::path> outputs;
  for (const std::size_t index : sources) {
    const Source& source = program_.sources[index];
    const Build own = for_source(recipe.build_of(index), source);
    Strings flags{"-E", "-dD", "-w", source.file, "-o", build::output_word};
    if (source.language != Language::fortran)
      append(flags, {"-MD", "-MF", build::depfile_word, "-MT", build::target_word});
    const build::Step step{"preprocessed.i",
                           own.with(flags).words(),
                           {source.path()},
                           own.compiler.identity,
                           source.folder};
    outputs.push_back(steps.add(with_variables(step, recipe.build_of(index).variables)));
  }
  steps.build("");
  return outcomes_with_text(steps, outputs);
}

fs::path ProgramBuilder::keep_by_content(const fs::path& file) const {
  Digest digest;
  if (!takes_shortcuts) digest.add(file.string());
  fs::path kept = fs::absolute(folder_) / "kept" / digest.add(read_file(file)).hex();
  kept += file.extension();
  if (!fs::exists(kept)) share_file(file, kept);
  return kept;
}

void ProgramBuilder::compile(const std::vector<Recipe>& recipes, const std::string& label) {
  // A new Builder asks Ninja again about every step, so it sees an overlay's files change.
  build::Builder steps = builder();
  std::map<std::string, std::pair<const Recipe*, std::size_t>> wanted;
  for (const Recipe& recipe : recipes) {
    for (std::size_t source = 0; source < program_.sources.size(); ++source) {
      const std::string key = compilation_key(recipe, source);
      if (compiled_.contains(key) || !wanted.try_emplace(key, &recipe, source).second) continue;
      if (is_overlaid(recipe, source) || !recipe.build_of(source).variables.empty()) continue;
      headers_.expect(observed(recipe.build_of(source), program_.sources[source]),
                      program_.sources[source]);
    }
  }
  headers_.make(builder(), label);
  std::map<std::string, fs::path> outputs;
  for (const auto& [key, which] : wanted) {
    const auto& [recipe, source] = which;
    if (is_overlaid(*recipe, source) && !recipe->overlay.sources[source].object.empty()) {
      compiled_[key] = {{.ok = true}, recipe->overlay.sources[source].object};
      continue;
    }
    outputs[key] = add_compilation(steps, recipe->build_of(source), recipe->overlay, source);
  }
  for (const build::Step& step : std::exchange(prefetched_, {})) steps.add(step);
  steps.build(label);
  if (steps.commands_run().contains(".o")) compilations_ += steps.commands_run().at(".o");
  for (const auto& [key, output] : outputs) {
    Compiled& compiled = compiled_[key] = {steps.outcome(output), {}, output.string() + ".d"};
    if (compiled.outcome.ok) compiled.object = keep_by_content(output);
  }
  for (const Recipe& recipe : recipes) {
    Built& built = built_[recipe.key()];
    built.outcome.ok = true;
    for (std::size_t source = 0; source < program_.sources.size(); ++source) {
      const Compiled& compiled = compiled_.at(compilation_key(recipe, source));
      built.outcome = compiled.outcome;
      if (source < most_commands_kept) built.commands.push_back(built.outcome.command);
      if (!built.ok()) break;
      built.depfiles.push_back(compiled.depfile);
      built.warnings += built.outcome.log;
      built.objects.push_back(compiled.object);
    }
  }
}

void ProgramBuilder::link(const std::vector<Recipe>& recipes, const std::string& label) {
  const std::vector<Link>& links = program_.links;
  const std::vector<int> depths = depths_of(links);
  std::vector<std::vector<fs::path>> made(recipes.size(), std::vector<fs::path>(links.size()));
  std::vector<Runnable> runnables(recipes.size());
  for (int depth = 0; contains(depths, depth); ++depth) {
    build::Builder steps = builder();
    std::vector<std::tuple<std::size_t, std::size_t, fs::path>> queued;
    for (std::size_t i = 0; i < recipes.size(); ++i) {
      const Built& built = built_.at(recipes[i].key());
      for (std::size_t k = 0; k < links.size() && built.ok(); ++k) {
        if (depths[k] != depth) continue;
        const build::Step step =
            link_step(program_, links[k], recipes[i], {built.objects, made[i]});
        queued.emplace_back(i, k, steps.add(with_variables(step, recipes[i].build.variables)));
      }
    }
    steps.build(label);
    for (const auto& [i, k, output] : queued) {
      Built& built = built_.at(recipes[i].key());
      if (!built.ok()) continue;
      built.outcome = steps.outcome(output);
      built.commands.push_back(built.outcome.command);
      built.linked.merge(take_trace(built.outcome.log));
      if (!built.ok()) continue;
      made[i][k] = keep_by_content(output);
      if (links[k].kind != Link::Kind::archive) built.binaries.push_back(made[i][k]);
      if (links[k].kind == Link::Kind::executable) runnables[i].executable = made[i][k];
      for (const fs::path& place : links[k].opened_at) runnables[i].plugins[place] = made[i][k];
    }
  }
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    Built& built = built_.at(recipes[i].key());
    runnables[i].launch = recipes[i].launch;
    if (built.ok()) built.executable = runnables[i].save(fs::absolute(folder_) / "kept");
  }
}

std::vector<Built> ProgramBuilder::build(const std::vector<Recipe>& recipes,
                                         const std::string& label) {
  std::vector<Recipe> fresh;
  for (const Recipe& recipe : recipes) {
    if (built_.try_emplace(recipe.key()).second) fresh.push_back(recipe);
  }
  if (!fresh.empty()) {
    compile(fresh, label);
    link(fresh, label);
  }
  std::vector<Built> results;
  results.reserve(recipes.size());
  for (const Recipe& recipe : recipes) results.push_back(built_.at(recipe.key()));
  return results;
}

}  // namespace fpmatrix::program
