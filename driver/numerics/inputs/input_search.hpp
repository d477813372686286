#pragma once

#include <random>
#include <set>

#include "driver/numerics/inputs/input_space.hpp"

namespace fpmatrix::inputs {

/// Searches a kernel's inputs for the largest distance between two variants. docs/find-input.md
/// describes the method.
class InputSearch {
 public:
  InputSearch(const InputSpace& space, RunVariants run, std::uint64_t seed)
      : space_(space), run_(std::move(run)), random_(seed) {}

  /// Returns the best of at least so many items with random inputs. It has every input element.
  Witness best_of_random(long items);
  /// Returns the witness with only the elements that were seen to affect its item.
  Witness without_unused(const Witness& witness);
  /// Returns the best witness that it finds by changing only the `free` values, given by index.
  Witness improve(const Witness& start, const std::vector<std::size_t>& free);
  /// Runs all three steps.
  Witness find();

  /// Returns a random value for the element, from the kernel's own distribution.
  Value draw(long offset);

 private:
  /// Two inputs between which an output changes its sign, or a decision its outcome.
  struct Bracket {
    Witness low;
    Witness high;
    std::size_t output;
  };

  /// Returns the elements that the item reads, or none if they could not all be found.
  std::set<long> elements_used(const Witness& witness);
  Witness mutated(Witness witness, const std::vector<std::size_t>& free);
  std::vector<Bracket> brackets_among(const std::vector<Witness>& witnesses, std::size_t most);
  [[nodiscard]] Witness between(const Bracket& bracket, Value share) const;

  const InputSpace& space_;
  RunVariants run_;
  std::mt19937_64 random_;
  std::vector<std::vector<Value>> drawn_;  ///< Values for each array that are not used yet.
};

}  // namespace fpmatrix::inputs
