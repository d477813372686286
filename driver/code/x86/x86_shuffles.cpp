#include <functional>

#include "driver/code/x86/x86_steps.hpp"

namespace fpmatrix::code {
namespace {

/// Returns word `at` of a shuffle's result, selected from the last two operands, `a` and `b`.
using WordSource = std::function<TermId(int at)>;

struct Shuffle {
  std::string_view name;
  int words;
  const TermIds& a;
  const TermIds& b;
  int control;

  /// Returns field `index` of the immediate.
  [[nodiscard]] int field(int index, int bits) const {
    return control >> (index * bits) & ((1 << bits) - 1);
  }
  /// Returns the number of words in an element: 2 for instructions on doubles and quadwords.
  [[nodiscard]] int size() const {
    return name.ends_with("pd") || name.ends_with("sd") ||
                   (name.ends_with('q') && !name.ends_with("dq")) || name.ends_with("qdq")
               ? 2
               : 1;
  }
};

WordSource fixed_shuffle(const Shuffle& s) {
  const std::string_view name = s.name;
  if (name == "movddup") return [&](int at) { return s.b[at / 4 * 4 + at % 2]; };
  if (name == "movsldup") return [&](int at) { return s.b[at & ~1]; };
  if (name == "movshdup") return [&](int at) { return s.b[at | 1]; };
  if (name == "movhlps") return [&](int at) { return at < 2 ? s.b[at + 2] : s.a[at]; };
  if (name.starts_with("movlp")) return [&](int at) { return at < 2 ? s.b[at] : s.a[at]; };
  if (name == "movlhps" || name.starts_with("movhp"))
    return [&](int at) { return at < 2 ? s.a[at] : s.b[at - 2]; };
  if (is_one_of(name, {"broadcastss", "broadcastsd", "pbroadcastd", "pbroadcastq"})) {
    return [&](int at) { return s.b[at % s.size()]; };
  }
  if (name == "broadcastf128") return [&](int at) { return s.b[at % 4]; };
  if (name.starts_with("unpck") || (name.starts_with("punpck") && name.ends_with("dq"))) {
    return [&](int at) {
      const int start = at / 4 * 4 + (has_text(s.name, "ckh") ? 2 : 0);
      if (s.size() == 2) return (at % 4 < 2 ? s.a : s.b)[start + at % 2];
      return (at % 2 == 0 ? s.a : s.b)[start + at % 4 / 2];
    };
  }
  return {};
}

WordSource shuffle_within_lanes(const Shuffle& s) {
  const std::string_view name = s.name;
  if (is_one_of(name, {"shufps", "pshufd", "permilps"})) {
    return [&](int at) {
      return (s.name == "shufps" && at % 4 < 2 ? s.a : s.b)[at / 4 * 4 + s.field(at % 4, 2)];
    };
  }
  if (name == "shufpd" || name == "permilpd") {
    return [&](int at) {
      return (s.name == "shufpd" && at % 4 < 2 ? s.a
                                               : s.b)[at / 4 * 4 + 2 * s.field(at / 2, 1) + at % 2];
    };
  }
  if (is_one_of(name, {"blendps", "blendpd", "pblendd"})) {
    return [&](int at) { return (s.field(at / s.size(), 1) != 0 ? s.b : s.a)[at]; };
  }
  if (name == "insertps") {
    return [&](int at) {
      return s.field(at, 1) != 0 ? Terms::junk : at == s.field(2, 2) ? s.b[s.field(3, 2)] : s.a[at];
    };
  }
  return {};
}

WordSource shuffle_across_lanes(const Shuffle& s) {
  const std::string_view name = s.name;
  if (name == "permpd" || name == "permq") {
    return [&](int at) { return s.b[at / 8 * 8 + 2 * s.field(at % 8 / 2, 2) + at % 2]; };
  }
  if (name == "perm2f128" || name == "perm2i128") {
    return [&](int at) {
      const int choice = s.field(at / 4, 4);
      return choice >= 8 ? Terms::junk : ((choice & 2) != 0 ? s.b : s.a)[choice % 2 * 4 + at % 4];
    };
  }
  if (starts_with_any(name, {"shuff", "shufi"})) {
    return [&](int at) {
      return (at < s.words / 2 ? s.a : s.b)[4 * s.field(at / 4, s.words / 8) + at % 4];
    };
  }
  if (starts_with_any(name, {"insertf", "inserti", "pinsrd", "pinsrq"})) {
    const bool half = name.ends_with("x8") || name.ends_with("64x4");
    const int count = name.starts_with('p') ? s.size() : half ? 8 : 4;
    return [&s, count](int at) {
      return at / count == s.control % (s.words / count) ? s.b[at % count] : s.a[at];
    };
  }
  if (name == "alignd" || name == "alignq") {
    return [&](int at) {
      const int from = at + s.control * s.size() % s.words;
      return from < s.words ? s.b[from] : s.a[from - s.words];
    };
  }
  return {};
}

/// Models a permutation whose indices are in a register.
WordSource indexed_shuffle(const Terms& terms, const Shuffle& s, const TermIds& target) {
  const bool of_one = is_one_of(s.name, {"permps", "permpd", "permd", "permq"});
  const bool of_two = starts_with_any(s.name, {"permt2", "permi2"}) && !s.name.ends_with('w') &&
                      !s.name.ends_with('b');
  if (!of_one && !of_two) return {};
  return [&, of_one](int at) {
    const bool replaces_indices = s.name.starts_with("permi2");
    const auto index = terms.as_integer((replaces_indices ? target : s.a)[at - at % s.size()]);
    if (!index) return Terms::junk;
    const int from = (*index & (2 * s.words / s.size() - 1)) * s.size() + at % s.size();
    return (of_one || from >= s.words ? s.b : replaces_indices ? s.a : target)[from % s.words];
  };
}

}  // namespace

std::optional<TermIds> shuffle_words(const Terms& terms, std::string_view name, int words,
                                     const std::vector<TermIds>& sources, int control) {
  if (sources.size() < 2) return std::nullopt;
  const Shuffle shuffle{name, words, sources[sources.size() - 2], sources.back(), control};
  WordSource select = control < 0 ? fixed_shuffle(shuffle) : shuffle_within_lanes(shuffle);
  if (!select)
    select =
        control < 0 ? indexed_shuffle(terms, shuffle, sources[0]) : shuffle_across_lanes(shuffle);
  if (!select) return std::nullopt;
  TermIds result;
  for (int at = 0; at < words; ++at) result.push_back(select(at));
  return result;
}

}  // namespace fpmatrix::code
