#include "driver/attribute/movers.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

namespace fpmatrix::attribute {

Movers find_movers(std::size_t count, std::size_t batch_size, const Measure& measure,
                   const std::function<bool(const Movers&)>& go_on) {
  using Group = std::vector<std::size_t>;
  batch_size = std::max<std::size_t>(batch_size, 1);
  Movers movers;
  std::deque<Group> halves;  // The halves of groups that moved the output.
  std::size_t next = 0;
  std::size_t cleared = 0;
  while (next < count || !halves.empty()) {
    std::vector<Group> batch;
    for (; batch.size() < batch_size && !halves.empty(); halves.pop_front()) {
      batch.push_back(halves.front());
    }
    while (batch.size() < batch_size && next < count) {
      // A group of this size is about as likely to hold a mover as not.
      Group& group = batch.emplace_back(
          std::clamp<std::size_t>(cleared / (movers.found.size() + 1), 1, count - next));
      std::iota(group.begin(), group.end(), next);
      next += group.size();
    }
    const std::vector<Movement> results = measure(batch);
    for (std::size_t i = batch.size(); i-- > 0;) {
      const Group& group = batch[i];
      const auto middle = group.begin() + std::ssize(group) / 2;
      if (!results[i].moves) {
        cleared += group.size();
      } else if (group.size() == 1) {
        // A NaN could not be sorted.
        const double distance = results[i].distance;
        movers.found.push_back({group.front(), std::isnan(distance) ? HUGE_VAL : distance});
      } else {
        halves.insert(halves.begin(), {{group.begin(), middle}, {middle, group.end()}});
      }
    }
    std::sort(movers.found.begin(), movers.found.end(), [](const Mover& one, const Mover& other) {
      return one.distance != other.distance ? one.distance > other.distance : one.item < other.item;
    });
    movers.untried.resize(count - next);
    std::iota(movers.untried.begin(), movers.untried.end(), next);
    for (const Group& group : halves) {
      movers.untried.insert(movers.untried.end(), group.begin(), group.end());
    }
    if (!go_on(movers)) break;
  }
  return movers;
}

}  // namespace fpmatrix::attribute
