#include "driver/explain/narrowing.hpp"

#include <bit>
#include <map>

#include "driver/explain/code_view.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::explain {
namespace {

/// Below this, compiling them all costs less than finding the few.
constexpr std::size_t fewest_worth_narrowing = 8;
constexpr std::size_t few_enough = 4;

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

Subset candidates_left(const Subset& sources, const std::vector<Mixture>& mixtures) {
  std::map<program::Place, std::vector<std::optional<std::uint64_t>>> values;
  for (std::size_t k = 0; k < mixtures.size(); ++k) {
    for (const auto& [place, value] : mixtures[k].changes) {
      values.try_emplace(place, mixtures.size()).first->second[k] = value;
    }
  }
  // For each mixture, the first with its value. Most outputs share a few such patterns.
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

std::optional<Subset> narrow_to_sources(Session& session) {
  const std::size_t count = session.program().sources.size();
  const Recipe& a = session.a();
  const Recipe& b = session.b();
  const Changes of_b = *session.changes(b);
  if (!takes_shortcuts || count < fewest_worth_narrowing || of_b.empty()) return std::nullopt;
  const Subset differing = sources_with_other_objects(session);

  session.begin_stage("narrowing to files", expected_tests(count) + 24);

  // What linking alone changes, such as flush-to-zero, can show in any file.
  CodeView code(session);
  const bool links_alike = code.control_words(a) == code.control_words(b);
  if (!links_alike && !session.agree(mixed(b, differing, a), a)) return std::nullopt;

  std::vector<Mixture> mixtures{{differing, {}}, {{}, of_b}};
  Subset few = differing;
  // A round numbers the candidates, and mixes them by each binary digit in turn.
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
      const auto changes = session.changes(recipe);
      // Objects that do not link, or that crash together, disagree about more than numbers.
      if (!changes || (session.run_of(recipe).crashed && !session.run_of(b).crashed))
        return std::nullopt;
      mixtures.push_back({half, *changes});
      few = candidates_left(differing, mixtures);
    }
  }
  if (few.empty() || 2 * few.size() > count || !session.agree(mixed(b, few, a), a) ||
      !session.agree(mixed(a, few, b), b)) {
    return std::nullopt;
  }
  return few;
}

}  // namespace fpmatrix::explain
