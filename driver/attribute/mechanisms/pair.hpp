#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <set>

#include <optional>
#include "driver/code/signature.hpp"
#include "driver/experiment/observation.hpp"
#include "support/text.hpp"

namespace fpmatrix::attribute {

using code::Instruction;
using code::Operation;
using experiment::ExecutedCode;
using Evidence = std::optional<std::string>;
using Predicate = std::function<bool(const Instruction&)>;

inline Predicate does(Operation operation) {
  return [operation](const Instruction& i) { return i.operation == operation && !i.internal; };
}

inline bool is_arithmetic(const Instruction& i) {
  return i.operation >= Operation::add && i.operation <= Operation::elementary;
}

/// Returns the normal numbers that instructions in this format load from read-only data.
template <class Real>
std::set<Real> constants_of(const ExecutedCode& side) {
  std::set<Real> constants;
  for (const Instruction& i : side.instructions) {
    Real value = 0;
    if (i.constant.size() < sizeof value || (i.format_bits == 32) != (sizeof value == 4)) continue;
    std::memcpy(&value, i.constant.data(), sizeof value);
    if (std::isnormal(value)) constants.insert(value);
  }
  return constants;
}

/// The code of an experiment's two sides, with helpers that detectors use to compare them.
struct Pair {
  const ExecutedCode& with;
  const ExecutedCode& without;
  int significand_bits;

  static long count(const ExecutedCode& side, const Predicate& wanted) {
    return std::count_if(side.instructions.begin(), side.instructions.end(), wanted);
  }
  /// Returns how many more such instructions `with` has than `without`.
  [[nodiscard]] long gain(const Predicate& wanted) const {
    return count(with, wanted) - count(without, wanted);
  }
  [[nodiscard]] bool arithmetic_differs() const {
    const auto of = [](const ExecutedCode& side) {
      return side.signature ? side.signature() : code::signature(side.instructions);
    };
    return of(with) != of(without);
  }
  /// Returns a phrase such as "3 fused instructions (vfmadd132sd), against none".
  [[nodiscard]] std::string tally(std::string_view noun, const Predicate& wanted,
                                  std::string_view detail = {}) const {
    const long others = count(without, wanted);
    const std::string examples = names(with, wanted);
    return fmt::format("{}{}{}, against {}", counted(count(with, wanted), noun),
                       examples.empty() ? "" : " (" + examples + ")", detail,
                       others == 0 ? "none" : std::to_string(others));
  }
  static std::string names(const ExecutedCode& side, const Predicate& wanted) {
    Strings found;
    for (const Instruction& i : side.instructions) {
      const std::string& name = i.callee.empty() ? i.mnemonic : i.callee;
      if (found.size() < 4 && wanted(i) && !contains(found, name)) found.push_back(name);
    }
    return join(found, ", ");
  }
};

}  // namespace fpmatrix::attribute
