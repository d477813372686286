#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace fpmatrix::attribute {

/// What some parts of a program do to its output when they alone compute as the loose build does.
struct Movement {
  bool moves = false;
  double distance = 0;  ///< The relative change in the worst output.
};

struct Mover {
  std::size_t item = 0;
  double distance = 0;
};

struct Movers {
  std::vector<Mover> found;          ///< Items that move the output alone, furthest first.
  std::vector<std::size_t> untried;  ///< Items that the search did not reach.
};

/// Measures each group of items. The distance is used only for a group of one item.
using Measure =
    std::function<std::vector<Movement>(const std::vector<std::vector<std::size_t>>& groups)>;

/// Finds which of the items 0 ... count-1 move the output alone, trying earlier items first. It
/// tries them one by one while many do, and in growing groups while few do, so k such items take
/// about min(count, 2k log(count/k)) measurements. `go_on` gets the result after each batch, and
/// returns false to stop the search.
Movers find_movers(std::size_t count, std::size_t batch_size, const Measure& measure,
                   const std::function<bool(const Movers&)>& go_on);

}  // namespace fpmatrix::attribute
