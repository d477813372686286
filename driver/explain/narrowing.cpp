#include "driver/explain/narrowing.hpp"

#include <bit>

#include "driver/explain/code_view.hpp"

namespace fpmatrix::explain {
namespace {

/// Below this, compiling them all costs less than finding the few.
constexpr std::size_t fewest_worth_narrowing = 8;
constexpr unsigned most_misses = 3;

/// `base`, with these sources compiled as in `other`.
Recipe mixed(Recipe base, const Subset& sources, const Recipe& other) {
  for (const std::size_t source : sources) base.other_builds[source] = other.build;
  return base;
}

Subset sources_with_other_objects(Session& session) {
  const auto of_a = session.built(session.a()).objects;
  const auto of_b = session.built(session.b()).objects;
  Subset differing;
  for (std::size_t i = 0; i < of_a.size(); ++i) {
    if (of_a[i] != of_b[i]) differing.push_back(i);
  }
  return differing;
}

}  // namespace

Candidates::Candidates(const Places& places, const Subset& sources) {
  outputs_[sources] = {places.begin(), places.end()};
}

Subset Candidates::next_half() {
  // Sources that the same outputs suspect are halved as a group. Files that work together tend to
  // be neighbours, so the first cut is in the middle; after a miss it is elsewhere.
  std::map<std::size_t, std::vector<bool>> suspected_by;
  std::size_t index = 0;
  for (const auto& [sources, places] : outputs_) {
    for (const std::size_t source : sources) {
      suspected_by.try_emplace(source, outputs_.size()).first->second[index] = true;
    }
    ++index;
  }
  std::map<std::vector<bool>, Subset> groups;
  for (const auto& [source, pattern] : suspected_by) groups[pattern].push_back(source);
  std::set<std::size_t> half;
  for (const auto& [pattern, sources] : groups) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const std::size_t slice = (i << (misses_ + 1)) / sources.size();
      if (slice % 2 == 0) half.insert(sources[i]);
    }
  }
  return {half.begin(), half.end()};
}

bool Candidates::learn(const Subset& half, const Places& unlike_a, const Places& unlike_b) {
  const auto weight = [&] {
    std::size_t sum = 0;
    for (const auto& [sources, places] : outputs_) sum += sources.size() * places.size();
    return sum;
  };
  const std::size_t before = weight();
  for (const auto& [sources, places] : std::exchange(outputs_, {})) {
    Subset inside;
    Subset outside;
    for (const std::size_t source : sources) {
      (std::binary_search(half.begin(), half.end(), source) ? inside : outside).push_back(source);
    }
    for (const program::Place& place : places) {
      const Subset& left = !unlike_a.contains(place)   ? inside
                           : !unlike_b.contains(place) ? outside
                                                       : sources;
      outputs_[left.empty() ? sources : left].push_back(place);
    }
  }
  misses_ = weight() < before ? 0 : misses_ + 1;
  return misses_ < most_misses;
}

Subset Candidates::all() const {
  std::set<std::size_t> any;
  for (const auto& [sources, places] : outputs_) any.insert(sources.begin(), sources.end());
  return {any.begin(), any.end()};
}

std::optional<Subset> narrow_to_sources(Session& session) {
  const std::size_t count = session.program().sources.size();
  const Recipe& a = session.a();
  const Recipe& b = session.b();
  const Changes of_b = *session.changes(b);
  if (count < fewest_worth_narrowing || of_b.empty()) return std::nullopt;
  const Subset differing = sources_with_other_objects(session);
  const int most_steps = 2 * static_cast<int>(std::bit_width(count));
  session.begin_stage("narrowing to files", most_steps + 24);

  // What linking alone changes, such as flush-to-zero, can show in any file.
  CodeView code(session);
  const bool links_alike = code.control_words(a) == code.control_words(b);
  if (!links_alike && !session.agree(mixed(b, differing, a), a)) return std::nullopt;

  Candidates candidates(program::places_of(of_b), differing);
  for (int step = 0; step < most_steps; ++step) {
    const Subset half = candidates.next_half();
    if (half == candidates.all()) break;
    const auto changes = session.changes(mixed(b, half, a));
    // Objects that do not link, or that crash together, disagree about more than numbers.
    if (!changes || (session.run_of(mixed(b, half, a)).crashed && !session.run_of(b).crashed)) {
      return std::nullopt;
    }
    if (!candidates.learn(half, program::places_of(*changes),
                          program::disagreements(*changes, of_b)))
      break;
  }
  const Subset few = candidates.all();
  if (2 * few.size() > count || !session.agree(mixed(b, few, a), a) ||
      !session.agree(mixed(a, few, b), b)) {
    return std::nullopt;
  }
  return few;
}

}  // namespace fpmatrix::explain
