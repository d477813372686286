#include <fmt/format.h>

#include "driver/numerics/order/tree.hpp"
#include "support/text.hpp"

namespace fpmatrix::order {
namespace {

constexpr std::size_t most_lines = 80;

/// Lists the terms in their order, abbreviating regular runs, as in "t0 + t8 + ... + t56".
std::string run_of(const std::vector<int>& terms, const char* sign) {
  Strings words;
  for (std::size_t k = 0; k < terms.size();) {
    std::size_t end = k + 1;
    while (end < terms.size() && terms[end] - terms[end - 1] == terms[k + 1] - terms[k]) ++end;
    words.push_back(fmt::format("t{}", terms[k]));
    if (end - k > 4) {
      append(words, {fmt::format("t{}", terms[k + 1]), "...", fmt::format("t{}", terms[end - 1])});
      k = end;
    } else {
      ++k;
    }
  }
  return join(words, sign);
}

std::string repetition(std::size_t times, long distance) {
  return fmt::format("the same{} {} {}",
                     times > 1 ? fmt::format(" {} more times, each", times) : ",",
                     counted(std::abs(distance), "term"), distance > 0 ? "on" : "back");
}

class TreeDrawer {
 public:
  explicit TreeDrawer(const Tree& tree) : tree_(tree), sizes_(tree.sizes()) {}

  std::string draw() {
    draw(tree_.root(), "", "");
    if (lines_.size() > most_lines) {
      lines_.resize(most_lines);
      lines_.emplace_back("(cut short; --json has the whole tree)");
    }
    return join(lines_, "\n") + "\n";
  }

 private:
  /// Returns the addends of the running sum that ends at `node`, in order. At each step the larger
  /// operand is taken to be the sum so far.
  [[nodiscard]] std::vector<int> steps_of(int node) const {
    if (tree_.addends(node).size() > 2) return tree_.addends(node);
    std::vector<int> steps;
    for (bool running = true; running;) {
      const std::vector<int>& sides = tree_.addends(node);
      const int larger = sizes_[sides[1]] > sizes_[sides[0]] ? 1 : 0;
      const int step = steps.emplace_back(sides[1 - larger]);
      node = sides[larger];
      running = sizes_[node] > sizes_[step] && tree_.addends(node).size() == 2;
    }
    steps.push_back(node);
    return {steps.rbegin(), steps.rend()};
  }

  /// Returns the offset of the terms of `next` from those of `node` if the two subtrees are
  /// otherwise equal, and 0 if they are not.
  [[nodiscard]] int shift(int node, int next) const {
    if (sizes_[node] != sizes_[next]) return 0;
    std::vector<int> terms = tree_.terms_under(node);
    const std::vector<int> others = tree_.terms_under(next);
    const int distance = others[0] - terms[0];
    for (int& term : terms) term += distance;
    return terms == others && subtree(tree_, node) == subtree(tree_, next) ? distance : 0;
  }

  /// Returns the terms of each step if the node is a single running sum, which may add several
  /// terms at a time. Otherwise returns an empty list.
  [[nodiscard]] std::vector<std::vector<int>> batches_of(int node) const {
    std::vector<std::vector<int>> batches;
    while (!tree_.is_term(node)) {
      const std::vector<int>& addends = tree_.addends(node);
      std::vector<int>& batch = batches.emplace_back(addends);
      if (std::erase_if(batch, [&](int each) { return !tree_.is_term(each); }) > 1) return {};
      node = *std::max_element(addends.begin(), addends.end());
    }
    return {batches.rbegin(), batches.rend()};
  }

  void draw_batches(const std::vector<std::vector<int>>& batches, const std::string& indent) {
    const auto follows = [&](std::size_t k) {
      const int step = static_cast<int>(batches[k - 1].size());
      return std::equal(batches[k - 1].begin(), batches[k - 1].end(), batches[k].begin(),
                        batches[k].end(),
                        [&](int before, int term) { return term == before + step; });
    };
    for (std::size_t k = 0, end = 1; k < batches.size(); k = end++) {
      const bool repeats = k > 0 && follows(k);
      while (repeats && end < batches.size() && follows(end)) ++end;
      lines_.push_back(
          indent + (end == batches.size() ? "└─ " : "├─ ") +
          (repeats ? repetition(end - k, std::ssize(batches[k])) : run_of(batches[k], ", ")));
    }
  }

  void draw(int node, const std::string& lead, const std::string& indent) {
    if (lines_.size() > most_lines) return;
    const std::vector<int> steps = tree_.is_term(node) ? std::vector{node} : steps_of(node);
    const bool at_once = !tree_.is_term(node) && tree_.addends(node).size() > 2;
    if (std::ssize(steps) == sizes_[node]) {
      lines_.push_back(lead + (at_once ? "at once: " + run_of(steps, ", ") : run_of(steps, " + ")));
      return;
    }
    if (const auto batches = batches_of(node); at_once && !batches.empty()) {
      lines_.push_back(lead + "+ in turn, each line at once");
      return draw_batches(batches, indent);
    }
    lines_.push_back(lead + (at_once ? "+ at once" : steps.size() > 2 ? "+ in turn" : "+"));
    for (std::size_t k = 0; k < steps.size();) k = draw_step(steps, k, indent);
  }

  /// Draws step k and the steps that share its line. Returns the index of the next step to draw.
  std::size_t draw_step(const std::vector<int>& steps, std::size_t k, const std::string& indent) {
    std::size_t end = k + 1;
    const auto lead = [&] { return indent + (end == steps.size() ? "└─ " : "├─ "); };
    const int distance = k == 0 ? 0 : shift(steps[k - 1], steps[k]);
    if (tree_.is_term(steps[k])) {
      while (end < steps.size() && tree_.is_term(steps[end])) ++end;
      lines_.push_back(lead() + run_of({&steps[k], steps.data() + end}, ", "));
    } else if (distance != 0) {
      while (end < steps.size() && shift(steps[end - 1], steps[end]) == distance) ++end;
      lines_.push_back(lead() + repetition(end - k, distance));
    } else {
      draw(steps[k], lead(), indent + (end == steps.size() ? "   " : "│  "));
    }
    return end;
  }

  const Tree& tree_;
  std::vector<int> sizes_;
  Strings lines_;
};

}  // namespace

std::string drawing(const Tree& tree) {
  return TreeDrawer(tree).draw();
}

}  // namespace fpmatrix::order
