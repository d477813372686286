#include "driver/code/machine.hpp"

#include <algorithm>
#include <limits>

namespace fpmatrix::code {
namespace {

/// The version of all memory, which a call changes.
constexpr Location all_memory{Space::versions, -1};

}  // namespace

TermId SymbolicMachine::version_of(const State& from, TermId base) {
  const auto own = from.find({Space::versions, base});
  const auto found = own != from.end() ? own : from.find(all_memory);
  return found != from.end() ? found->second : terms.integer(0);
}

TermId SymbolicMachine::get(const State& from, Location location) {
  if (const auto found = from.find(location); found != from.end()) return found->second;
  if (location.space == Space::versions) return version_of(from, location.id);
  if (location.space == Space::registers || location.id == Terms::junk) return Terms::junk;
  const TermId base = terms.pointer(location.id).base;
  // The caller's data above the return address never changes.
  const bool passed =
      terms[base].kind == TermKind::frame && terms[base].number == 0 && location.word > 0;
  return terms.make({.kind = TermKind::memory,
                     .operands = {terms.plus(location.id, location.word),
                                  passed ? terms.integer(0) : version_of(from, base)}});
}

TermIds SymbolicMachine::get_register(int id, int words) {
  TermIds content;
  for (int word = 0; word < words; ++word)
    content.push_back(get(state, {Space::registers, id, word}));
  return content;
}

void SymbolicMachine::set_register(int id, const TermIds& words) {
  for (std::size_t word = 0; word < words.size(); ++word) {
    const Location location{Space::registers, id, static_cast<int>(word)};
    if (words[word] == Terms::junk) {
      state.erase(location);
    } else {
      state[location] = words[word];
    }
  }
}

void SymbolicMachine::forget_registers(int first, int last) {
  state.erase(state.lower_bound({Space::registers, first}),
              state.lower_bound({Space::registers, last}));
}

TermIds SymbolicMachine::load(TermId address, int words) {
  const Pointer place = terms.pointer(address);
  TermIds content;
  for (int word = 0; word < words; ++word) {
    content.push_back(get(state, {Space::cells, place.index, place.offset + 4 * word}));
  }
  return content;
}

void SymbolicMachine::forget_aliases(const Pointer& place, int bytes, bool floating) {
  const auto end = state.lower_bound({Space::versions, all_memory.id});
  for (auto cell = state.lower_bound({Space::cells}); cell != end;) {
    const auto& [location, word] = *cell;
    bool hit =
        location.word > place.offset - std::min(bytes, 4) && location.word < place.offset + bytes;
    if (location.id != place.index) {
      // Assume that a store to a stack array of numbers does not hit pointers saved beside it.
      hit = terms.pointer(location.id).base == place.base &&
            !(floating && terms.pointer(word).base != Terms::junk);
    }
    cell = hit ? state.erase(cell) : std::next(cell);
  }
}

void SymbolicMachine::store(TermId address, const TermIds& words, int bytes) {
  if (words.empty()) return forget_memory();
  const Pointer place = terms.pointer(address);
  const bool on_stack = terms[place.base].kind == TermKind::frame;
  if (place.base == Terms::junk) forget_memory();
  const bool floating = terms.pointer(words[0]).base == Terms::junk;
  forget_aliases(place, bytes != 0 ? bytes : 4 * static_cast<int>(words.size()), floating);
  if (!on_stack || place.index != place.base) state[{Space::versions, place.base}] = new_version();
  if (!on_stack) stores.push_back({at, address, words});
  if (address == Terms::junk) return;
  for (std::size_t word = 0; word < words.size(); ++word) {
    state[{Space::cells, place.index, place.offset + 4 * static_cast<int>(word)}] = words[word];
  }
}

void SymbolicMachine::forget_memory(const TermIds& escaped) {
  std::map<TermId, int> lowest;  // For each frame, the first byte that other code can reach.
  const auto escape = [&](TermId word) {
    const Pointer place = terms.pointer(word);
    if (terms[place.base].kind != TermKind::frame) return;
    const int offset = place.index == place.base ? place.offset : std::numeric_limits<int>::min();
    int& first = lowest.try_emplace(place.base, offset).first->second;
    first = std::min(first, offset);
  };
  for (const TermId word : escaped) escape(word);
  state.erase(state.lower_bound(all_memory), state.end());
  const auto cells = [&] { return state.lower_bound({Space::cells}); };
  for (auto cell = cells(); cell != state.end(); ++cell) escape(cell->second);
  for (auto cell = cells(); cell != state.end();) {
    const TermId base = terms.pointer(cell->first.id).base;
    const auto reached = lowest.find(base);
    const bool safe =
        terms[base].kind == TermKind::frame &&
        (reached == lowest.end() || (cell->first.id == base && cell->first.word < reached->second));
    cell = safe ? std::next(cell) : state.erase(cell);
  }
  state[all_memory] = new_version();
}

TermIds SymbolicMachine::fresh(int words, std::string name) {
  Term term{.number = 64 * (static_cast<std::int64_t>(at) + 1), .name = std::move(name)};
  TermIds content;
  for (; words > 0; --words, ++term.number) content.push_back(terms.make(term));
  return content;
}

TermIds SymbolicMachine::opaque(int words, std::string_view name, const TermIds& inputs) {
  // The instruction may also read flags or predicates, so its result is unique to it.
  Term term{TermKind::opaque, TermFormat::none, inputs, 64 * (static_cast<std::int64_t>(at) + 1),
            std::string(name)};
  TermIds content;
  for (; words > 0; --words, ++term.number) content.push_back(terms.make(term));
  return content;
}

TermId SymbolicMachine::compute(Term operation) {
  TermIds& operands = operation.operands;
  if (operation.kind >= TermKind::add && operation.kind <= TermKind::fused &&
      operands[0] > operands[1]) {
    std::swap(operands[0], operands[1]);
  }
  results.push_back({at, terms.make(std::move(operation))});
  return results.back().value;
}

}  // namespace fpmatrix::code
