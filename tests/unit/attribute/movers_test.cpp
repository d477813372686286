#include "driver/attribute/movers.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace fpmatrix::attribute {
namespace {

using ItemGroups = std::vector<std::vector<std::size_t>>;

/// An item moves the output if its distance is not zero.
struct MovingItems {
  std::vector<Movement> operator()(const ItemGroups& groups) {
    std::vector<Movement> movements;
    for (const auto& group : groups) {
      EXPECT_FALSE(group.empty());
      const bool moves = std::any_of(group.begin(), group.end(),
                                     [&](std::size_t item) { return distances.at(item) != 0; });
      movements.push_back({moves, group.size() == 1 ? distances[group[0]] : -1});
    }
    measurements += groups.size();
    largest_batch = std::max(largest_batch, groups.size());
    return movements;
  }

  [[nodiscard]] std::vector<std::size_t> furthest_first() const {
    std::vector<std::size_t> items;
    for (std::size_t item = 0; item < distances.size(); ++item) {
      if (distances[item] != 0) items.push_back(item);
    }
    std::stable_sort(items.begin(), items.end(),
                     [&](auto one, auto other) { return distances[one] > distances[other]; });
    return items;
  }

  std::vector<double> distances;
  std::size_t measurements = 0;
  std::size_t largest_batch = 0;
};

/// Few or many movers, which are spread out or stand together at either end.
MovingItems random_items(std::mt19937& random) {
  MovingItems items{std::vector<double>(random() % 400)};
  const std::size_t movers = items.distances.size() >> random() % 10;
  std::generate_n(items.distances.begin(), movers, [&] { return 1 + random() % 5; });
  if (random() % 2 == 0) std::shuffle(items.distances.begin(), items.distances.end(), random);
  if (random() % 2 == 0) std::reverse(items.distances.begin(), items.distances.end());
  return items;
}

std::vector<std::size_t> found_items(const Movers& movers) {
  std::vector<std::size_t> items;
  items.reserve(movers.found.size());
  for (const Mover& mover : movers.found) items.push_back(mover.item);
  return items;
}

bool to_the_end(const Movers& /*so_far*/) {
  return true;
}

TEST(Movers, AllAreFoundInOrderWithFewMeasurements) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    MovingItems items = random_items(random);
    const std::size_t batch = 1 + random() % 16;
    const Movers movers = find_movers(items.distances.size(), batch, std::ref(items), to_the_end);
    ASSERT_EQ(found_items(movers), items.furthest_first()) << trial;
    EXPECT_TRUE(movers.untried.empty());
    EXPECT_LE(items.largest_batch, batch);
    // Each mover costs a bisection, and the groups take some batches to grow.
    const auto count = static_cast<double>(items.distances.size());
    const auto k = static_cast<double>(movers.found.size());
    const double growth = static_cast<double>(batch) * std::log(count + 1) / std::log(batch + 1);
    const double bound = 2 * k * (1 + std::log2(1 + count / (k + 1))) + growth + 2 * batch;
    EXPECT_LE(items.measurements, std::min(1.5 * count, bound)) << trial;
  }
}

TEST(Movers, ASearchThatIsStoppedLosesNoMover) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    MovingItems items = random_items(random);
    const std::size_t batches = 1 + random() % 12;
    std::size_t seen = 0;
    const Movers movers = find_movers(items.distances.size(), 3, std::ref(items),
                                      [&](const Movers&) { return ++seen < batches; });
    EXPECT_LE(items.measurements, 3 * batches);
    std::vector<std::size_t> known = found_items(movers);
    std::copy_if(movers.untried.begin(), movers.untried.end(), std::back_inserter(known),
                 [&](std::size_t item) { return items.distances[item] != 0; });
    std::vector<std::size_t> expected = items.furthest_first();
    std::sort(known.begin(), known.end());
    std::sort(expected.begin(), expected.end());
    ASSERT_EQ(known, expected) << trial;
  }
}

TEST(Movers, ANanIsFurthestAndABatchHoldsAtLeastOneGroup) {
  MovingItems items{{1, NAN, 0, 3}};
  EXPECT_THAT(found_items(find_movers(4, 0, std::ref(items), to_the_end)),
              testing::ElementsAre(1, 3, 0));
}

}  // namespace
}  // namespace fpmatrix::attribute
