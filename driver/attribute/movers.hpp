#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace fpmatrix::attribute {

/// What some parts of a program do to its output when they alone compute as the loose build does.
struct Movement {
  bool moves = false;
  double distance = 0;  ///< How far they move the worst output, relatively.
};

struct Mover {
  std::size_t item = 0;
  double distance = 0;
};

struct Movers {
  std::vector<Mover> found;          ///< The items that move the output alone, the furthest first.
  std::vector<std::size_t> untried;  ///< Those that the search did not get to.
};

/// Measures each group of items. Only for a group of one does the distance count.
using Measure =
    std::function<std::vector<Movement>(const std::vector<std::vector<std::size_t>>& groups)>;

/// Finds which of the items 0 ... count-1 move the output alone, the earlier first. Items are
/// tried one by one while many of them do, and in growing groups while few do: k movers take about
/// min(count, 2k log(count/k)) measurements. `go_on` sees the result after each batch.
Movers find_movers(std::size_t count, std::size_t batch_size, const Measure& measure,
                   const std::function<bool(const Movers&)>& go_on);

}  // namespace fpmatrix::attribute
