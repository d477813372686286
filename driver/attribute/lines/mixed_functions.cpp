#include "driver/attribute/lines/mixed_functions.hpp"

#include "driver/experiment/program/switched_builds.hpp"
#include "driver/intervene/assembly/function_switches.hpp"

namespace fpmatrix::explain {

MixedFunctions::MixedFunctions(ProgramBuilds& builds, SourceLines& lines, const BuildPair& pair)
    : builds_(builds),
      pair_(pair),
      strict_(switchable_assembly(builds, pair.strict, pair.sources, true)),
      loose_(switchable_assembly(builds, pair.loose, pair.sources, true)) {
  // An inline function is in several objects, and the linker keeps any one of them.
  std::map<std::pair<pin::Line, std::string>, std::size_t> known;
  for (std::size_t k = 0; k < pair.sources.size(); ++k) {
    const program::Source& source = builds.program().sources[pair.sources[k]];
    const auto theirs = assembly::functions_in(loose_[k]);
    for (auto& [symbol, ours] : assembly::functions_in(strict_[k])) {
      if (!theirs.contains(symbol)) continue;
      const pin::Line start = lines.user_line(ours.start, source.folder)
                                  .value_or(pin::Line{ours.start.file, ours.start.line});
      const auto [entry, fresh] = known.try_emplace({start, symbol}, functions_.size());
      const std::size_t id = ids_[{pair.sources[k], symbol}] = entry->second;
      if (fresh) {
        const bool is_fortran = source.language == program::Language::fortran;
        functions_.push_back({{start, assembly::function_name(symbol, is_fortran), {id}}});
      }
      ours.lines.insert(theirs.at(symbol).lines.begin(), theirs.at(symbol).lines.end());
      for (const code::SourceLine& place : ours.lines) {
        if (const auto line = lines.user_line(place, source.folder))
          functions_[id].lines.insert(*line);
      }
    }
  }
}

Recipe MixedFunctions::mix(const Strings& others, const Strings& link_inputs) {
  std::map<std::size_t, Strings> texts;
  for (std::size_t k = 0; k < pair_.sources.size(); ++k) {
    const std::size_t source = pair_.sources[k];
    auto [off, on] = assembly::with_function_switches(
        strict_[k], others[k], source, [&](const std::string& symbol) {
          const auto id = ids_.find({source, symbol});
          return id == ids_.end() ? std::nullopt : std::optional(id->second);
        });
    texts[source] = {std::move(off), std::move(on)};
  }
  Recipe recipe = pair_.strict;
  recipe.overlay.link_inputs = link_inputs;
  return with_assembly(builds_, recipe, texts);
}

Recipe MixedFunctions::with_loose() {
  return mix(loose_, {});
}

Recipe MixedFunctions::with_variant(const Recipe& variant) {
  return mix(switchable_assembly(builds_, variant, pair_.sources, true),
             variant.overlay.link_inputs);
}

Mixtures MixedFunctions::mixtures(const Recipe& recipe, std::size_t count) const {
  return [&builds = builds_, recipe, count](const std::vector<Subset>& sets) {
    std::vector<Trial> trials;
    for (const Subset& on : sets) {
      std::vector<assembly::SwitchState> states(count);
      for (const std::size_t id : on) states[id] = assembly::SwitchState::on;
      trials.push_back(switched_trial(builds, recipe, states));
    }
    return trials;
  };
}

}  // namespace fpmatrix::explain
