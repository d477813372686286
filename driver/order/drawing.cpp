#include <fmt/format.h>

#include "driver/order/tree.hpp"
#include "driver/support/text.hpp"

namespace fpmatrix::order {
namespace {

constexpr std::size_t most_lines = 80;

/// "t0 + t8 + ... + t56", for terms that are added in that order.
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

class Artist {
 public:
  explicit Artist(const Tree& tree) : tree_(tree), sizes_(tree.sizes()) {}

  std::string draw() {
    draw(tree_.root(), "", "");
    if (lines_.size() > most_lines) {
      lines_.resize(most_lines);
      lines_.emplace_back("(cut short; --json has the whole tree)");
    }
    return join(lines_, "\n") + "\n";
  }

 private:
  /// What a running sum takes in, in order: its larger side is the sum so far.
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

  /// How far `next` lies from `node`, if it is the same sum of later terms; otherwise 0.
  [[nodiscard]] int shift(int node, int next) const {
    if (sizes_[node] != sizes_[next]) return 0;
    std::vector<int> terms = tree_.terms_under(node);
    const std::vector<int> others = tree_.terms_under(next);
    const int distance = others[0] - terms[0];
    for (int& term : terms) term += distance;
    return terms == others && subtree(tree_, node) == subtree(tree_, next) ? distance : 0;
  }

  void draw(int node, const std::string& lead, const std::string& indent) {
    if (lines_.size() > most_lines) return;
    const std::vector<int> steps = tree_.is_term(node) ? std::vector{node} : steps_of(node);
    const bool at_once = !tree_.is_term(node) && tree_.addends(node).size() > 2;
    if (std::ssize(steps) == sizes_[node]) {
      lines_.push_back(lead + (at_once ? "at once: " + run_of(steps, ", ") : run_of(steps, " + ")));
      return;
    }
    lines_.push_back(lead + (at_once ? "+ at once" : steps.size() > 2 ? "+ in turn" : "+"));
    for (std::size_t k = 0; k < steps.size();) k = draw_step(steps, k, indent);
  }

  /// Draws step k with those that continue it, and returns the next.
  std::size_t draw_step(const std::vector<int>& steps, std::size_t k, const std::string& indent) {
    std::size_t end = k + 1;
    const auto lead = [&] { return indent + (end == steps.size() ? "└─ " : "├─ "); };
    const int distance = k == 0 ? 0 : shift(steps[k - 1], steps[k]);
    if (tree_.is_term(steps[k])) {
      while (end < steps.size() && tree_.is_term(steps[end])) ++end;
      lines_.push_back(lead() + run_of({&steps[k], steps.data() + end}, ", "));
    } else if (distance != 0) {
      while (end < steps.size() && shift(steps[end - 1], steps[end]) == distance) ++end;
      const std::string times = end - k > 1 ? fmt::format(" {} more times, each", end - k) : ",";
      lines_.push_back(fmt::format("{}the same{} {} {}", lead(), times,
                                   counted(std::abs(distance), "term"),
                                   distance > 0 ? "on" : "back"));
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
  return Artist(tree).draw();
}

}  // namespace fpmatrix::order
