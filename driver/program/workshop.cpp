#include "driver/program/workshop.hpp"

#include "driver/build/depfile.hpp"
#include "driver/program/fortran.hpp"
#include "driver/support/digest.hpp"

namespace fpmatrix::program {
namespace {

bool is_warning_flag(const std::string& flag) {
  const bool passes_on = flag.size() > 3 && flag[3] == ',';
  return (flag.starts_with("-W") && !passes_on) || flag == "-w" || flag.starts_with("-pedantic");
}

/// The user's flags less those about warnings, which change no code but can refuse an experiment.
Strings without_warning_flags(const Build& build, Strings flags) {
  if (build.compiler.family != "nvcc") std::erase_if(flags, is_warning_flag);
  return flags;
}

/// Line tables, and warnings of uninitialised reads. Neither changes the code.
Strings observing_flags(const Build& build) {
  if (build.compiler.family == "nvcc") return {"-lineinfo", "-Xcompiler=-g1"};
  if (build.compiler.family == "clang") {
    return {"-gdwarf-4", "-gline-tables-only", "-Qunused-arguments", "-Wuninitialized",
            "-Wconditional-uninitialized"};
  }
  return {"-gdwarf-4", "-g1", "-gno-record-gcc-switches", "-Wuninitialized",
          "-Wmaybe-uninitialized"};
}

/// Takes the linker's list of input files out of its log.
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

}  // namespace

const Build& Recipe::build_of(std::size_t source) const {
  const auto other = other_builds.find(source);
  return other == other_builds.end() ? build : other->second;
}

Recipe Recipe::with(const Strings& more) const {
  Recipe longer = *this;
  append(longer.build.flags, more);
  if (longer.link_flags) append(*longer.link_flags, more);
  for (auto& [source, other] : longer.other_builds) append(other.flags, more);
  return longer;
}

std::string Recipe::key() const {
  Digest digest;
  digest.add(build.compiler.path.string()).add(build.flags).add(linking()).add(overlay.id);
  for (const auto& [source, other] : other_builds) {
    digest.add(std::to_string(source)).add(other.compiler.path.string()).add(other.flags);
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

Workshop::Workshop(Program program, fs::path folder, int jobs, std::regex compile_only)
    : program_(std::move(program)),
      folder_(std::move(folder)),
      jobs_(jobs),
      compile_only_(std::move(compile_only)) {
  Strings texts;
  for (const fs::path& source : program_.sources) {
    const bool fortran = language_of(source) == Language::fortran;
    texts.push_back(fortran ? read_file(program_.folder / source) : "");
  }
  module_needs_ = module_needs(texts);
}

Strings Workshop::compile_words(const Build& build) const {
  Strings words{build.compiler.path};
  append(words, without_warning_flags(build, build.flags));
  append(words, program_.compile_flags);
  return words;
}

fs::path Workshop::add_compilation(build::Builder& builder, const Build& build,
                                   const Overlay& overlay, std::size_t source) const {
  const fs::path& original = program_.sources[source];
  const auto [file, first_flags] =
      overlay.sources.empty() ? Overlay::Source{original, {}} : overlay.sources[source];
  build::Step step{.name = original.filename().string() + ".o",
                   .command = compile_words(build),
                   .inputs = {program_.folder / file},
                   .tool_identity = build.compiler.identity,
                   .folder = program_.folder};
  step.command.insert(step.command.begin() + 1, first_flags.begin(), first_flags.end());
  append(step.command, observing_flags(build));
  if (language_of(original) == Language::fortran) {
    const fs::path modules = builder.folder() / "modules" / Digest().add(step.command).hex();
    fs::create_directories(modules);
    append(step.command, {"-J", modules});
    for (const std::size_t needed : module_needs_[source]) {
      step.inputs.push_back(add_compilation(builder, build, overlay, needed));
    }
  } else {
    append(step.command, {"-MD", "-MF", build::depfile_word, "-MT", build::output_word});
  }
  append(step.command, {"-c", file, "-o", build::output_word});
  return builder.add(step);
}

build::Step Workshop::link_step(const Recipe& recipe, const Built& compiled) const {
  Strings flags = without_warning_flags(recipe.build, recipe.linking());
  const bool generates_code = std::any_of(flags.begin(), flags.end(), [](const std::string& flag) {
    return flag.starts_with("-flto") || flag == "-dlto";
  });
  if (generates_code) {
    append(flags, observing_flags(recipe.build));
  } else if (recipe.build.compiler.family != "nvcc") {
    std::erase_if(flags, [&](auto& flag) { return std::regex_match(flag, compile_only_); });
  }
  build::Step step{.name = "program.exe",
                   .command = {recipe.build.compiler.path},
                   .inputs = compiled.objects,
                   .tool_identity = recipe.build.compiler.identity,
                   .folder = program_.folder};
  for (const fs::path& object : compiled.objects) step.command.push_back(object);
  append(step.command, recipe.overlay.link_inputs);
  append(step.command, flags);
  append(step.command, program_.link_inputs);
  for (const std::string& input : program_.link_inputs) {
    if (!input.starts_with('-')) step.inputs.emplace_back(input);
  }
  append(step.command, {"-lm", "-Xlinker", "--trace", "-o", build::output_word});
  return step;
}

fs::path Workshop::keep_by_content(const fs::path& file) const {
  fs::path kept = fs::absolute(folder_) / "kept" / Digest().add(read_file(file)).hex();
  kept += file.extension();
  fs::create_directories(kept.parent_path());
  if (!fs::exists(kept)) fs::create_hard_link(file, kept);
  return kept;
}

void Workshop::compile(const std::vector<Recipe>& recipes, const std::string& label) {
  // A new Builder asks Ninja again about every step, so it sees an overlay's files change.
  build::Builder steps = builder();
  std::vector<std::vector<fs::path>> outputs;
  for (const Recipe& recipe : recipes) {
    auto& objects = outputs.emplace_back();
    for (std::size_t source = 0; source < program_.sources.size(); ++source) {
      objects.push_back(add_compilation(steps, recipe.build_of(source), recipe.overlay, source));
    }
  }
  steps.build(label);
  for (const auto& [extension, count] : steps.commands_run()) compilations_ += count;
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    Built& built = built_[recipes[i].key()];
    for (const fs::path& object : outputs[i]) {
      built.outcome = steps.outcome(object);
      built.commands.push_back(built.outcome.command);
      if (!built.ok()) break;
      built.depfiles.emplace_back(object.string() + ".d");
      built.warnings += built.outcome.log;
      built.objects.push_back(keep_by_content(object));
    }
  }
}

void Workshop::link(const std::vector<Recipe>& recipes, const std::string& label) {
  build::Builder steps = builder();
  std::vector<std::pair<Built*, fs::path>> links;
  for (const Recipe& recipe : recipes) {
    Built& built = built_.at(recipe.key());
    if (built.ok()) links.emplace_back(&built, steps.add(link_step(recipe, built)));
  }
  steps.build(label);
  for (const auto& [built, output] : links) {
    built->outcome = steps.outcome(output);
    built->commands.push_back(built->outcome.command);
    built->linked = take_trace(built->outcome.log);
    if (built->ok()) built->executable = keep_by_content(output);
  }
}

std::vector<Built> Workshop::build(const std::vector<Recipe>& recipes, const std::string& label) {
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
