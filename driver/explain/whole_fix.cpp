#include "driver/explain/whole_fix.hpp"

#include "driver/explain/narrowing.hpp"
#include "driver/explain/pool.hpp"

namespace fpmatrix::explain {

namespace {

bool calls_vector_routines(const program::Built& built) {
  return std::any_of(built.binaries.begin(), built.binaries.end(), [](const fs::path& binary) {
    return has_text(read_file(binary), "libmvec.so");
  });
}

}  // namespace

Recipe with_fix(const Session& session, Recipe recipe, const Fix& fix) {
  const auto fixed = [&](const Strings& flags) {
    Strings kept = without_flags(flags, fix.drop, session.rules(recipe));
    append(kept, fix.flags);
    return kept;
  };
  recipe.link_flags = fixed(recipe.linking());
  append(*recipe.link_flags, fix.link_flags);
  recipe.build.flags = fixed(recipe.build.flags);
  return recipe;
}

std::optional<WholeFix> quick_fix(Session& session, CodeView& code) {
  const Request& whole = session.request();
  Strings permitted;
  for (const Choice& choice : choices_towards(session, code, whole.a, whole.b)) {
    if (choice.is_switch() && choice.loosens) permitted.push_back(choice.mechanisms.front());
  }
  Choices strict = strict_choices(whole.b.build, session.program());
  std::erase_if(strict, [&](const Choice& choice) {
    if (choice.dropped || !choice.is_switch()) return !choice.dropped;
    // A broad flag undoes each of its mechanisms, and another flag mainly its first.
    const auto end = choice.broad ? choice.mechanisms.end() : choice.mechanisms.begin() + 1;
    return std::find_first_of(choice.mechanisms.begin(), end, permitted.begin(), permitted.end()) ==
           end;
  });
  // gfortran calls libmvec with no flag that permits it.
  if (calls_vector_routines(session.built(whole.b)) &&
      !calls_vector_routines(session.built(whole.a))) {
    const Choices ladder = undo_choices(session, whole.b, "math-library", {});
    if (!ladder.empty()) strict.push_back(ladder.front());
  }
  const auto verified = [&]() -> std::optional<WholeFix> {
    const WholeFix fix{{appended_flags(strict), dropped_flags(strict)}};
    if (strict.empty() || !session.restores(with_fix(session, whole.b, fix))) return std::nullopt;
    return fix;
  };
  if (auto fix = verified()) return fix;
  // What keeps flush-to-zero from being linked in can be a level, so it is added only if needed.
  for (const Choice& choice : choices_towards(session, code, whole.b, whole.a)) {
    if (choice.phase != Phase::link) continue;
    strict.insert(strict.begin(), choice);
    return verified();
  }
  return std::nullopt;
}

Strings narrowest_scope(Session& session, const Fix& fix) {
  const std::size_t count = session.program().sources.size();
  if (count == 1 || !fix.link_flags.empty()) return {};
  const auto sources =
      sources_to_exchange(session, session.b(), with_fix(session, session.b(), fix));
  return sources && sources->size() < count ? shown_paths(session, *sources) : Strings();
}

void time_fix(Session& session, WholeFix& fix) {
  constexpr double shortest_run = 0.02;
  constexpr double seconds_for_each = 0.5;
  const Recipe& b = session.request().b;
  const program::Run& first = session.run_of(b);
  // Starting CUDA takes a varying part of a second, whatever the kernels do.
  const bool is_mostly_start_up =
      session.program().has(program::Language::cuda) && first.seconds < 2;
  const bool ends_alike = first.finished && first.ending == session.run_of(session.a()).ending;
  if (!ends_alike || first.seconds < shortest_run || is_mostly_start_up) {
    fix.why_not_timed = ends_alike ? "the run is too short to time" : "B does not end as A does";
    return;
  }
  const std::array recipes{b, with_fix(session, b, fix)};
  const int runs = std::clamp(static_cast<int>(seconds_for_each / first.seconds), 2, 7);
  std::array<std::set<double>, 2> seconds;
  for (int run = 0; run < runs; ++run) {
    for (const int side : {0, 1}) seconds[side].insert(session.run_slowly(recipes[side]).seconds);
  }
  fix.run_times = RunTimes{
      *seconds[0].begin(), *seconds[1].begin(), runs,
      *seconds[0].rbegin() < *seconds[1].begin() || *seconds[1].rbegin() < *seconds[0].begin()};
}

}  // namespace fpmatrix::explain
