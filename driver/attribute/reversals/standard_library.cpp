#include "driver/attribute/flags/flag_choices.hpp"
#include "driver/attribute/reversals/reversals.hpp"

namespace fpmatrix::explain {
namespace {

/// Returns the C++ library that the build links, such as "libstdc++", or nothing.
std::string cxx_library_of(const program::Built& built) {
  for (const char* name : {"libc++", "libstdc++"}) {
    for (const fs::path file : built.linked) {
      if (file.filename().string().starts_with(std::string(name) + ".")) return name;
    }
  }
  return "";
}

}  // namespace

std::optional<Suspect> reverse_standard_library(const ReversalSearch& search, Suspect& suspect) {
  ProgramExperiments& experiments = search.experiments;
  const std::array sides{&suspect.with, &suspect.without};
  const std::array libraries{cxx_library_of(experiments.built(suspect.with)),
                             cxx_library_of(experiments.built(suspect.without))};
  if (libraries[0] == libraries[1] || libraries[0].empty() || libraries[1].empty())
    return std::nullopt;
  for (const int side : {0, 1}) {
    const Recipe changed = experiments.edit(
        *sides[side], undo_choices(experiments, *sides[side], "standard-library", {}));
    if (!experiments.built(changed).ok() ||
        cxx_library_of(experiments.built(changed)) != libraries[1 - side] ||
        !experiments.agree(changed, *sides[1 - side], &suspect.moved)) {
      continue;
    }
    suspect.cause.in_b = side == 0;
    name_by_reversal(suspect, "standard-library",
                     fmt::format("{}, against {}; with {} in both builds, the difference is gone",
                                 libraries[side], libraries[1 - side], libraries[1 - side]));
    break;
  }
  return std::nullopt;
}

}  // namespace fpmatrix::explain
