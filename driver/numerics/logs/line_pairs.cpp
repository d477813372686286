#include "driver/numerics/logs/line_pairs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "driver/numerics/logs/fields.hpp"

namespace fpmatrix::logs {
namespace {

/// The lines of both texts that have no partner yet, by shape and in order.
class WaitingLines {
 public:
  explicit WaitingLines(const VisitLines& visit) : visit_(visit) {}

  /// Pairs the line with the other text's first waiting line of its shape, or else keeps it.
  void add(std::size_t side, const NumberedLine& line) {
    std::string shape = split_fields(line.text).shape;
    auto& others = lines_[1 - side];
    const auto partner = others.lower_bound(shape);
    if (partner == others.end() || partner->first != shape) {
      lines_[side].emplace(std::move(shape), line);
      return;
    }
    side == 0 ? visit_(&line, &partner->second) : visit_(&partner->second, &line);
    others.erase(partner);
  }

  [[nodiscard]] bool is_empty() const { return lines_[0].empty() && lines_[1].empty(); }

  /// Visits and forgets the waiting lines of one text, when the other text has no more to come.
  void visit_unpaired(std::size_t side) {
    std::vector<const NumberedLine*> unpaired;
    for (const auto& [shape, line] : lines_[side]) unpaired.push_back(&line);
    std::sort(unpaired.begin(), unpaired.end(),
              [](const auto* one, const auto* other) { return one->number < other->number; });
    for (const NumberedLine* line : unpaired)
      visit_(side == 0 ? line : nullptr, side == 1 ? line : nullptr);
    lines_[side].clear();
  }

 private:
  const VisitLines& visit_;
  std::array<std::multimap<std::string, NumberedLine>, 2> lines_;
};

}  // namespace

void pair_lines(const NextLine& next_a, const NextLine& next_b, bool counts_are_equal,
                const VisitLines& visit) {
  WaitingLines waiting(visit);
  for (auto a = next_a(), b = next_b(); a || b; a = next_a(), b = next_b()) {
    if (a && b && (counts_are_equal || (waiting.is_empty() && a->text == b->text))) {
      visit(&*a, &*b);
      continue;
    }
    if (a) waiting.add(0, *a);
    if (b) waiting.add(1, *b);
    if (!a || !b) waiting.visit_unpaired(a ? 0 : 1);
  }
  waiting.visit_unpaired(0);
  waiting.visit_unpaired(1);
}

}  // namespace fpmatrix::logs
