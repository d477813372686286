#include "driver/attribute/lines/narrowing.hpp"

#include <bit>
#include <map>

#include "driver/attribute/lines/part_search.hpp"
#include "driver/experiment/program/code_view.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::explain {
namespace {

/// With fewer sources than this, compiling them all costs less than finding those that matter.
constexpr std::size_t fewest_worth_narrowing = 8;
constexpr std::size_t few_enough = 4;

Subset sources_with_other_objects(ProgramExperiments& experiments, const Recipe& one,
                                  const Recipe& other) {
  const auto ours = experiments.built(one).objects;
  const auto theirs = experiments.built(other).objects;
  Subset differing = experiments.open_sources();
  std::erase_if(differing, [&](std::size_t i) { return ours.at(i) == theirs.at(i); });
  return differing;
}

/// Works like sources_to_exchange, but assumes that the `known` sources are needed, and searches
/// only for others.
std::optional<Subset> exchange_search(ProgramExperiments& experiments, const Recipe& loose,
                                      const Recipe& strict, const Subset& known) {
  const Subset differing = sources_with_other_objects(experiments, loose, strict);
  const auto mixtures = [&](const std::vector<Subset>& sets) {
    std::vector<Trial> trials;
    trials.reserve(sets.size());
    for (const Subset& sources : sets) trials.push_back({mixed(strict, sources, loose)});
    return trials;
  };
  PartSearch search(experiments, *experiments.changes(strict), *experiments.changes(loose),
                    mixtures);
  std::vector<Subset> groups;
  Subset found;
  for (const std::size_t source : differing) {
    if (contains(known, source)) found.push_back(groups.size());
    groups.push_back({source});
  }
  if (known.empty() && groups.size() > 1) {
    const auto fit = [&](const attribute::Movers&) { return !search.has_broken_mixtures(); };
    for (const attribute::Mover& mover : search.movers(groups, false, fit).found) {
      found.push_back(mover.item);
    }
  }
  if (search.has_broken_mixtures()) return std::nullopt;
  append(found, search.also_needed(groups, found).value_or(Subset()));
  std::sort(found.begin(), found.end());
  const Subset sources = select(differing, found);
  if (sources.empty() || search.has_broken_mixtures() ||
      !experiments.agree(mixed(loose, sources, strict), strict)) {
    return std::nullopt;
  }
  return sources;
}

/// Finds the sources that matter from how each output responds to mixed objects. That is fast if
/// each output comes from a few sources of many. Returns nothing if that is not so.
std::optional<Subset> narrow_by_outputs(ProgramExperiments& experiments) {
  const std::size_t count = experiments.program().sources.size();
  const Recipe& a = experiments.a();
  const Recipe& b = experiments.b();
  const Changes of_b = *experiments.changes(b);
  const Subset differing = sources_with_other_objects(experiments, a, b);
  std::vector<Mixture> mixtures{{differing, {}}, {{}, of_b}};
  Subset few = differing;
  // Each pass numbers the candidates, and makes one mixture for each binary digit of the numbers.
  for (Subset round;
       few.size() > few_enough && (round.empty() || 2 * few.size() <= round.size());) {
    round = few;
    for (std::size_t digit = std::bit_floor(round.size() - 1); digit > 0 && few.size() > few_enough;
         digit /= 2) {
      Subset half;
      for (std::size_t k = 0; k < round.size(); ++k) {
        if ((k & digit) == 0) half.push_back(round[k]);
      }
      const Recipe recipe = mixed(b, half, a);
      const auto changes = experiments.changes(recipe);
      // Objects that do not link, or that crash together, are incompatible and cannot be mixed.
      if (!changes || (experiments.run_of(recipe).crashed && !experiments.run_of(b).crashed))
        return std::nullopt;
      mixtures.push_back({half, *changes});
      few = candidates_left(differing, mixtures);
    }
  }
  if (few.empty() || 2 * few.size() > count || !experiments.agree(mixed(b, few, a), a) ||
      !experiments.agree(mixed(a, few, b), b)) {
    return std::nullopt;
  }
  return few;
}

}  // namespace

bool has_much_code(const ProgramExperiments& experiments) {
  constexpr std::uintmax_t most_bytes_in_small_program = 50'000;
  std::uintmax_t bytes = 0;
  for (const program::Source& source : experiments.program().sources) {
    bytes += fs::file_size(source.path());
  }
  return bytes > most_bytes_in_small_program;
}

Strings shown_paths(const ProgramExperiments& experiments, const Subset& sources) {
  const program::Program& program = experiments.program();
  Strings paths;
  for (const std::size_t source : sources) {
    paths.push_back(shown_path(program.sources[source].path().lexically_normal(), program.folder));
  }
  return paths;
}

Recipe mixed(Recipe base, const Subset& sources, const Recipe& other) {
  for (const std::size_t source : sources) base.other_builds[source] = other.build_of(source);
  return base;
}

std::optional<Subset> sources_to_exchange(ProgramExperiments& experiments, const Recipe& loose,
                                          const Recipe& strict) {
  return exchange_search(experiments, loose, strict, {});
}

std::optional<Subset> sources_that_matter(ProgramExperiments& experiments, const Recipe& loose,
                                          const Recipe& strict) {
  const auto one_way = sources_to_exchange(experiments, loose, strict);
  return one_way ? exchange_search(experiments, strict, loose, *one_way) : std::nullopt;
}

Subset candidates_left(const Subset& sources, const std::vector<Mixture>& mixtures) {
  std::map<program::OutputPlace, std::vector<std::optional<std::uint64_t>>> values;
  for (std::size_t k = 0; k < mixtures.size(); ++k) {
    for (const auto& [place, value, relative] : mixtures[k].changes) {
      values.try_emplace(place, mixtures.size()).first->second[k] = value;
    }
  }
  // A pattern gives, for each mixture, the first mixture in which the output has the same value.
  // Most outputs share a few such patterns.
  std::set<Subset> patterns;
  for (const auto& [place, seen] : values) {
    Subset first_alike;
    for (const auto& value : seen)
      first_alike.push_back(std::find(seen.begin(), seen.end(), value) - seen.begin());
    patterns.insert(first_alike);
  }
  Subset left = sources;
  std::erase_if(left, [&](std::size_t source) {
    std::vector<bool> from_a;
    from_a.reserve(mixtures.size());
    for (const Mixture& mixture : mixtures) from_a.push_back(contains(mixture.from_a, source));
    return std::none_of(patterns.begin(), patterns.end(), [&](const Subset& first_alike) {
      return std::equal(from_a.begin(), from_a.end(), first_alike.begin(),
                        [&](bool side, std::size_t alike) { return side == from_a[alike]; });
    });
  });
  return left;
}

std::optional<Subset> narrow_to_sources(ProgramExperiments& experiments) {
  const std::size_t count = experiments.program().sources.size();
  const Recipe& a = experiments.a();
  const Recipe& b = experiments.b();
  const bool is_worthwhile =
      count >= fewest_worth_narrowing ||
      (count > 1 && has_much_code(experiments) && !experiments.runs_slowly());
  if (!takes_shortcuts || !is_worthwhile || experiments.changes(b)->empty()) return std::nullopt;
  experiments.progress().begin_stage("finding the files");

  // What linking alone changes, such as flush-to-zero, can show in any file.
  CodeView code(experiments);
  const bool links_alike = code.control_words(a) == code.control_words(b);
  if (!links_alike && !experiments.agree(mixed(b, experiments.open_sources(), a), a))
    return std::nullopt;
  std::optional<Subset> few;
  if (count >= fewest_worth_narrowing) few = narrow_by_outputs(experiments);
  if (!few || (few->size() > 1 && has_much_code(experiments) && !experiments.runs_slowly())) {
    // Each source that is left would be compiled again for every flag that is tried.
    experiments.narrow_to(few);
    if (const auto fewer = sources_that_matter(experiments, b, a)) few = fewer;
    experiments.narrow_to(std::nullopt);
  }
  return few && few->size() < count ? few : std::nullopt;
}

}  // namespace fpmatrix::explain
