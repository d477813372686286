#include "driver/experiment/program/edited_sources.hpp"

#include "driver/subject/program/drivers.hpp"

#include "driver/experiment/program/own_flags.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/minimise.hpp"

namespace fpmatrix::experiment {
namespace {

std::optional<pin::Language> pin_language(program::Language language) {
  if (language == program::Language::fortran) return std::nullopt;
  if (language == program::Language::cuda) return pin::Language::cuda;
  return language == program::Language::c ? pin::Language::c : pin::Language::cxx;
}

}  // namespace

pin::Pinner* EditedSources::pinner() {
  if (std::exchange(scanned_, true)) return pinner_.get();
  const program::Program& program = experiments_.program();
  const Build& b = experiments_.b().build;

  std::vector<pin::Unit> units;
  for (const std::size_t i : experiments_.open_sources()) {
    const program::Source& source = program.sources[i];
    const auto language = pin_language(b.language(source));
    if (!language) continue;
    const Build own = program::for_source(b, source);
    Strings flags = toolchain::implied_flags(own.compiler, b.language(source));
    append(flags, own.flags);
    units.push_back({source.file, *language, flags, source.folder});
    sources_.push_back(i);
  }
  if (units.empty()) return nullptr;
  if (const std::string reason = pin::unavailable_reason(); !reason.empty()) {
    notes_.push_back(reason);
    return nullptr;
  }
  try {
    pinner_ =
        std::make_unique<pin::Pinner>(units, experiments_.scratch() / "pin", experiments_.jobs());
  } catch (const Error& error) {
    notes_.emplace_back(error.what());
  }
  return pinner_.get();
}

Strings EditedSources::notes() const {
  Strings all = notes_;
  if (pinner_) append(all, pinner_->notes());
  append(all, fortran_.notes());
  return all;
}

pin::Lines EditedSources::lines() {
  pin::Lines all = fortran_.lines();
  if (pinner() != nullptr) all.merge(pinner_->lines());
  return all;
}

pin::PinnedBuild EditedSources::side_of(const Recipe& recipe) const {
  const program::Program& program = experiments_.program();
  pin::PinnedBuild side{.link = recipe.build.compiler.command(),
                        .tool_identity = recipe.build.compiler.identity,
                        .architecture = recipe.build.compiler.architecture,
                        .flushes_in_main = flushes_in_main(in_force(recipe, program).flags,
                                                           experiments_.rules(recipe))};
  for (const std::string& word : program.links.back().texts()) {
    // Only such flags can choose the start-up files.
    if (word.starts_with("-O") || word.starts_with("-f") || word.starts_with("-m")) {
      if (toolchain::accepts(recipe.build.compiler, word)) side.link.push_back(word);
    }
  }
  append(side.link, recipe.linking());
  for (const pin::Language language : {pin::Language::c, pin::Language::cxx, pin::Language::cuda}) {
    const auto first = std::find_if(sources_.begin(), sources_.end(), [&](std::size_t i) {
      return pin_language(recipe.build.language(program.sources[i])) == language;
    });
    const std::size_t like = first != sources_.end() ? *first : sources_.front();
    side.compile[language] = program::for_source(recipe.build, program.sources[like]).words();
  }
  return side;
}

Recipe EditedSources::on_copy(Recipe recipe, const pin::SourceCopy& source_copy,
                              const std::set<fs::path>& changed, const Strings& identity) const {
  const program::Built original = experiments_.built(recipe);
  recipe.overlay = {.id = Digest().add(identity).hex(), .link_inputs = source_copy.link_flags};
  recipe.overlay.sources.resize(experiments_.program().sources.size());
  for (std::size_t unit = 0; unit < sources_.size(); ++unit) {
    const fs::path source = fs::canonical(experiments_.program().sources[sources_[unit]].path());
    // Unchanged sources keep their objects. CUDA sources are always recompiled, because pinned
    // device code is linked differently.
    const bool touched = !original.ok() ||
                         source_copy.units[unit].language == pin::Language::cuda ||
                         std::any_of(changed.begin(), changed.end(), [&](const fs::path& file) {
                           return file == source || original.may_read(sources_[unit], file);
                         });
    if (!touched) continue;
    recipe.overlay.sources[sources_[unit]] = {source_copy.units[unit].source,
                                              source_copy.units[unit].flags};
  }
  return recipe;
}

Recipe EditedSources::patched(const Recipe& recipe, const pin::Patch& patch) {
  Strings identity;
  std::set<fs::path> changed;
  for (const auto& [file, text] : patch.files) {
    append(identity, {file, text});
    changed.insert(file);
  }
  Recipe copy = recipe;
  const std::vector<program::Source>& sources = experiments_.program().sources;
  const auto is_fortran = [](const fs::path& file) {
    return program::language_of(file) == program::Language::fortran;
  };
  if (!std::all_of(changed.begin(), changed.end(), is_fortran) && pinner() != nullptr)
    copy = on_copy(recipe, pinner_->write(experiments_.scratch() / "patched", patch), changed,
                   identity);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const fs::path file = fs::canonical(sources[i].path());
    if (!is_fortran(file) || !changed.contains(file)) continue;
    copy.overlay.id = Digest().add(identity).hex();
    copy.overlay.sources.resize(sources.size());
    // Its included files are still beside the original.
    copy.overlay.sources[i] = {
        write_by_content(fs::absolute(experiments_.scratch()) / "patched-fortran",
                         patch.files.at(file), file.extension().c_str()),
        {"-w", "-I", sources[i].path().parent_path()}};
  }
  return copy;
}

Recipe EditedSources::pinned(const Recipe& loose, const Recipe& model, const pin::Lines& lines,
                             const std::string& folder, const pin::LineSwitches& switches,
                             bool are_switched) {
  // Code for another processor cannot be linked in, so a strict build for this one takes its place.
  const bool is_foreign = model.build.compiler.architecture != loose.build.compiler.architecture;
  const Recipe strict = is_foreign ? loose.with(experiments_.rules(loose).strict) : model;
  Recipe recipe = loose;
  if (pinner() != nullptr) {
    Strings identity{strict.key(), loose.key()};
    for (const auto& [line, id] : switches) {
      append(identity, {line.file, std::to_string(line.line), std::to_string(id)});
    }
    const std::string key = Digest().add(identity).hex();
    if (!runtimes_.contains(key)) {
      build::Builder builder = experiments_.step_builder();
      const auto objects =
          pinner_->build_runtime(builder, side_of(strict), side_of(loose), switches);
      runtimes_[key] = {objects.begin(), objects.end()};
    }
    identity = {strict.key(), std::to_string(lines_given_up_)};
    std::set<fs::path> changed;
    for (const auto& [file, line] : lines) {
      append(identity, {file, std::to_string(line)});
      changed.insert(file);
    }
    recipe =
        on_copy(loose, pinner_->write(experiments_.scratch() / folder, lines), changed, identity);
    append(recipe.overlay.link_inputs, runtimes_.at(key));
  }
  fortran_.pin(lines, are_switched ? switches : pin::LineSwitches(), strict, recipe.overlay);
  return recipe;
}

bool EditedSources::give_up_on(const std::string& log) {
  ++lines_given_up_;
  return fortran_.give_up_on(log) || (pinner_ && pinner_->give_up_on(log));
}

std::optional<pin::Lines> EditedSources::lines_to_pin(const Recipe& loose, const Recipe& strict,
                                                      const std::vector<pin::Line>& lines,
                                                      const pin::Lines& fixed,
                                                      const Places* outputs) {
  const auto with_pins = [&](const std::vector<pin::Line>& more, const char* folder) {
    pin::Lines all = fixed;
    all.insert(more.begin(), more.end());
    return pinned(loose, strict, all, folder);
  };
  const auto restores = [&](const std::vector<pin::Line>& now, const std::vector<pin::Line>* next) {
    for (;;) {
      const Recipe recipe = with_pins(now, "pinned");
      const Recipe later = next != nullptr ? with_pins(*next, "pinned-next") : Recipe();
      const auto changes = experiments_.changes(recipe, next != nullptr ? &later : nullptr);
      if (changes) return experiments_.agree(recipe, strict, outputs);
      if (!give_up_on(experiments_.built(recipe).outcome.log)) return false;
    }
  };
  try {
    if (!fixed.empty() && restores({}, nullptr)) return pin::Lines();
    const auto found = minimal_items(lines, restores);
    return found ? std::optional(pin::Lines(found->begin(), found->end())) : std::nullopt;
  } catch (const Error& error) {
    if (!contains(notes_, error.what())) notes_.emplace_back(error.what());
    return std::nullopt;
  }
}

}  // namespace fpmatrix::experiment
