#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "driver/code/listing.hpp"

namespace fpmatrix::code {

/// Returns the index of the instruction that `at` jumps to, or nothing if that is not in `code`.
inline std::optional<std::size_t> jump_target(std::span<const Instruction> code, std::size_t at) {
  const std::size_t target = at + code[at].jump;
  if (code[at].jump == 0 || target >= code.size()) return std::nullopt;
  return target;
}

inline bool falls_through(const Instruction& instruction) {
  return instruction.flow != Flow::jump && instruction.flow != Flow::leave;
}

inline std::set<std::size_t> block_starts(std::span<const Instruction> code) {
  std::set<std::size_t> starts;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (at == 0 || code[at - 1].flow > Flow::call || code[at - 1].jump != 0) starts.insert(at);
    if (const auto target = jump_target(code, at)) starts.insert(*target);
  }
  return starts;
}

/// Runs a forward dataflow analysis to a fixed point. `step(state, index)` applies an instruction,
/// and `merge(into, from)` returns whether `into` changed. Code that no branch reaches, such as the
/// next function or the cases of a jump table, starts from `initial`.
template <class State, class Step, class Merge>
void flow_forward(const Instructions& code, const State& initial, Step step, Merge merge) {
  std::map<std::size_t, std::optional<State>> entries;
  for (const std::size_t start : block_starts(code)) entries[start];
  std::set<std::size_t> pending;
  const auto reach = [&](std::size_t at, const State& state) {
    std::optional<State>& entry = entries[at];
    if (entry && !merge(*entry, state)) return;
    if (!entry) entry = state;
    pending.insert(at);
  };
  for (const auto& [root, entry] : entries) {
    if (!entry) reach(root, initial);
    while (!pending.empty()) {
      std::size_t at = pending.extract(pending.begin()).value();
      State state = *entries[at];
      const auto following = entries.upper_bound(at);
      const std::size_t end = following == entries.end() ? code.size() : following->first;
      for (; at < end; ++at) step(state, at);
      if (const auto target = jump_target(code, end - 1)) reach(*target, state);
      if (end < code.size() && falls_through(code[end - 1])) reach(end, state);
    }
  }
}

}  // namespace fpmatrix::code
