// Compares the search of `fpmatrix find-input` with random inputs, on the built-in kernels.
#include <fmt/format.h>

#include <chrono>

#include "driver/numerics/inputs/input_search.hpp"
#include "driver/study/kernel/variant_pair.hpp"
#include "driver/subject/kernel/discovery.hpp"

namespace {

using namespace fpmatrix;
using Clock = std::chrono::steady_clock;

std::string text_of(const inputs::Distance& distance) {
  static const Strings kinds{"none", "sign of 0", "", "NaN or inf", "decision"};
  return distance.kind == inputs::Distance::Kind::ulps
             ? fmt::format("{:.2g}", distance.ulps)
             : kinds[static_cast<std::size_t>(distance.kind)];
}

void measure(const std::string& kernel) {
  constexpr long random_items = 10'000;
  study::VariantPair pair(
      {.kernels = {kernel},
       .variants = {"gcc,opt=O2", "gcc,opt=O3,isa=avx2,contract=fast,fast-math=on"},
       .precisions = {"f64"},
       .size = 256,
       .jobs = 2});
  const auto searcher = [&](std::uint64_t seed) {
    return inputs::InputSearch(
        pair.space(), [&](const auto& runs) { return pair.run(runs); }, seed);
  };
  const auto start = Clock::now();
  const inputs::Distance found = searcher(1).find().distance;
  const auto searched = Clock::now();
  inputs::InputSearch random = searcher(2);
  const inputs::Distance first = random.best_of_random(random_items).distance;
  inputs::Distance best = first;
  long items = random_items;
  for (; Clock::now() - searched < searched - start; items += random_items)
    best = std::max(best, random.best_of_random(random_items).distance);
  fmt::print("| `{}` | {} | {} | {} | {} | {:.2f} |\n", kernel, text_of(first), text_of(best),
             items, text_of(found), std::chrono::duration<double>(searched - start).count());
  std::fflush(stdout);
}

}  // namespace

int main() {
  fmt::print(
      "| Kernel | 10,000 random | Random, in the search's time | Inputs | Search | Seconds |\n");
  for (const kernel::KernelFile& kernel : kernel::find_kernels({}, {})) measure(kernel.name);
}
