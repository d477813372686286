#include "driver/subject/program/scripted_clock.hpp"

#include <cmath>

#include "support/resources.hpp"

namespace fpmatrix::program {

RunOptions with_scripted_clock(int side) {
  // LD_PRELOAD cannot hold a path with a space, so the library is found by its folder.
  const std::string script = R"(LD_LIBRARY_PATH="$0${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" )"
                             R"(LD_PRELOAD="fpmatrix-clock.so $LD_PRELOAD" exec "$@")";
  // Both start times lie between the same powers of two, so that times are rounded alike.
  return {.launcher = {"sh", "-c", script, helper_folder()},
          .environment = {{"FPMATRIX_CLOCK_START", side == 0 ? "1024" : "1501"}}};
}

Changes moved_by_clock(Changes changes) {
  const auto is_of_whole_run = [](const Change& change) { return change.place.line == 0; };
  if (std::any_of(changes.begin(), changes.end(), is_of_whole_run)) changes.clear();
  return changes;
}

Places durations_among(const Changes& of_a, const Changes& of_b) {
  // A data race can repeat a result by chance, but changes it far less than this clock does.
  constexpr double least_distance = 1e-3;
  Places durations;
  for (const Change& change : of_a) {
    if (change.place.field >= 0 && std::fabs(change.relative) >= least_distance &&
        std::binary_search(of_b.begin(), of_b.end(), change)) {
      durations.insert(change.place);
    }
  }
  return durations;
}

}  // namespace fpmatrix::program
