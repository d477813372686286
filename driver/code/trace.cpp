#include "driver/code/trace.hpp"

#include <set>

#include "driver/code/control_flow.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {
namespace {

/// How a location changes between iterations of a loop. The analysis only ever moves a location to
/// a later, more general value.
enum class Variation { by_step, within_array, freely };

struct Carried {
  Variation variation = Variation::by_step;
  std::int32_t step = 0;
};

struct BasicBlock {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<int> successors;
  std::vector<int> forward;   ///< Predecessors that are executed earlier.
  std::vector<int> backward;  ///< The others, which make this the head of a loop.
  std::map<Location, Carried> carried;
  State entry;  ///< Saved only for the head of a loop.
  State exit;
};

bool is_computed_jump(const Instruction& instruction) {
  return instruction.flow == Flow::leave && instruction.callee.empty() &&
         starts_with_any(instruction.mnemonic, {"jmp", "brx", "BRX"});
}

std::vector<BasicBlock> find_blocks(Function code) {
  std::map<std::size_t, int> numbers;
  for (const std::size_t start : block_starts(code)) numbers.emplace(start, numbers.size());
  std::vector<BasicBlock> blocks;
  for (auto start = numbers.begin(); start != numbers.end(); ++start) {
    BasicBlock block{start->first,
                     std::next(start) == numbers.end() ? code.size() : std::next(start)->first};
    if (const auto target = jump_target(code, block.end - 1))
      block.successors.push_back(numbers[*target]);
    if (block.end < code.size() && falls_through(code[block.end - 1])) {
      block.successors.push_back(start->second + 1);
    }
    blocks.push_back(std::move(block));
  }
  return blocks;
}

/// Returns the blocks in reverse postorder from the entry, then from each block that only a jump
/// table reaches.
std::vector<int> execution_order(const std::vector<BasicBlock>& blocks) {
  std::vector<int> order;
  std::vector<bool> seen(blocks.size());
  for (std::size_t root = 0; root < blocks.size(); ++root) {
    if (seen[root]) continue;
    seen[root] = true;
    std::vector<int> finished;
    for (std::vector<int> path{static_cast<int>(root)}; !path.empty();) {
      const std::vector<int>& next = blocks[path.back()].successors;
      const auto unseen = std::find_if(next.begin(), next.end(), [&](int id) { return !seen[id]; });
      if (unseen == next.end()) {
        finished.push_back(path.back());
        path.pop_back();
      } else {
        seen[*unseen] = true;
        path.push_back(*unseen);
      }
    }
    order.insert(order.end(), finished.rbegin(), finished.rend());
  }
  return order;
}

/// Executes a function symbolically. It first assumes that loops change nothing. It then weakens
/// the assumptions that failed and runs again, until all of them hold.
class Tracer {
 public:
  explicit Tracer(Function code)
      : code_(code), blocks_(find_blocks(code)), order_(execution_order(blocks_)) {
    const View view = code[0].view;
    stepper_ = view == View::x86   ? x86_stepper(machine_, code)
               : view == View::ptx ? ptx_stepper(machine_)
                                   : sass_stepper(machine_, code);
    // Without a jump table, unreachable code is padding or a handler, so ignore its edges into
    // reachable code.
    const bool has_table = std::any_of(code.begin(), code.end(), is_computed_jump);
    std::vector<bool> done(blocks_.size());
    std::vector<bool> reached(blocks_.size());
    reached[0] = true;
    for (const int id : order_) {
      done[id] = true;
      for (const int next : blocks_[id].successors) {
        if (reached[next] && !reached[id] && !has_table) continue;
        if (reached[id]) reached[next] = true;
        (done[next] ? blocks_[next].backward : blocks_[next].forward).push_back(id);
      }
    }
  }

  Trace run() {
    for (bool again = true; again;) {
      machine_.results.clear();
      stores_.clear();
      phis_.clear();
      for (const int id : order_) execute(id);
      again = false;
      for (const int id : order_) again |= close_loop(id);
    }
    return {std::move(terms_), std::move(machine_.results), std::move(stores_), std::move(phis_)};
  }

 private:
  void execute(int id) {
    BasicBlock& block = blocks_[id];
    machine_.state = join(id);
    if (id == 0) stepper_->enter();
    open_loop(id);
    for (machine_.at = block.begin; machine_.at < block.end; ++machine_.at) {
      stepper_->step(code_[machine_.at]);
    }
    block.exit = std::move(machine_.state);
    for (auto store = machine_.stores.begin(); store != machine_.stores.end(); ++store) {
      const auto overwrites = [&](const Store& later) {
        return later.address == store->address && later.words.size() >= store->words.size() &&
               later.address != Terms::junk && !code_[later.instruction].text.starts_with('@');
      };
      if (std::none_of(store + 1, machine_.stores.end(), overwrites)) stores_.push_back(*store);
    }
    machine_.stores.clear();
  }

  TermId phi(int id, Location location) {
    return terms_.make({.kind = TermKind::phi,
                        .number = id,
                        .factors = {static_cast<int>(location.space), location.id, location.word}});
  }

  State join(int id) {
    const std::vector<int>& paths = blocks_[id].forward;
    if (paths.size() == 1) return blocks_[paths[0]].exit;
    State joined;
    for (const int path : paths)
      joined.insert(blocks_[path].exit.begin(), blocks_[path].exit.end());
    for (auto& [location, word] : joined) {
      TermIds words;
      for (const int path : paths) words.push_back(machine_.get(blocks_[path].exit, location));
      if (std::count(words.begin(), words.end(), words[0]) == std::ssize(words)) continue;
      const TermId base = terms_.pointer(word).base;
      const auto elsewhere = [&](TermId other) { return terms_.pointer(other).base != base; };
      word = contains(words, Terms::junk) ? Terms::junk : phi(id, location);
      if (base != Terms::junk && std::none_of(words.begin(), words.end(), elsewhere)) {
        word = terms_.sum(base, word);
      } else if (word != Terms::junk) {
        phis_[word].forward = words;
      }
    }
    std::erase_if(joined, [](const auto& entry) {
      return entry.first.space == Space::registers && entry.second == Terms::junk;
    });
    return joined;
  }

  void open_loop(int id) {
    BasicBlock& block = blocks_[id];
    for (const auto& [location, carried] : block.carried) {
      const TermId first = machine_.get(machine_.state, location);
      const TermId base = terms_.pointer(first).base;
      TermId word = phi(id, location);
      if (carried.variation == Variation::by_step) {
        word = terms_.sum(first, phi(id, {Space::versions, -2}), carried.step);
      } else if (carried.variation == Variation::within_array && base != Terms::junk) {
        word = terms_.sum(base, word);
      } else {
        Incoming& incoming = phis_[word];
        if (incoming.forward.empty())
          incoming.forward.assign(std::max<std::size_t>(block.forward.size(), 1), first);
      }
      machine_.state[location] = word;
    }
    if (!block.backward.empty()) block.entry = machine_.state;
  }

  /// Checks the assumptions about the loop that this block heads. Returns whether any failed.
  bool close_loop(int id) {
    BasicBlock& block = blocks_[id];
    bool broken = false;
    for (const int path : block.backward) {
      const State& exit = blocks_[path].exit;
      for (const auto& [location, word] : exit) {
        if (location.space == Space::versions)
          block.entry.emplace(location, machine_.get(block.entry, location));
      }
      for (const auto& [location, before] : block.entry) {
        if (before == Terms::junk) continue;
        const TermId after = machine_.get(exit, location);
        broken |= weaken(block, location, before, after);
        if (const auto known = phis_.find(before);
            known != phis_.end() && before == phi(id, location)) {
          known->second.backward.push_back(after);
        }
      }
    }
    return broken;
  }

  bool weaken(BasicBlock& block, Location location, TermId before, TermId after) {
    const auto known = block.carried.find(location);
    if (known == block.carried.end() && before == after) return false;
    if (known != block.carried.end() && known->second.variation == Variation::freely) return false;
    const bool counts =
        terms_[before].kind == TermKind::linear || terms_[after].kind == TermKind::linear;
    const auto step = counts ? terms_.as_integer(terms_.sum(after, before, -1)) : std::nullopt;
    const auto stride = step.value_or(0);
    if (step && known == block.carried.end()) {
      block.carried[location] = {Variation::by_step, stride};
      return true;
    }
    Carried& carried = block.carried[location];
    if (carried.variation == Variation::by_step && step && stride == carried.step) return false;
    const bool stays = terms_.pointer(before).base == terms_.pointer(after).base;
    const Variation needed = stays ? Variation::within_array : Variation::freely;
    if (carried.variation >= needed) return false;
    carried.variation = needed;
    return true;
  }

  Function code_;
  std::vector<BasicBlock> blocks_;
  std::vector<int> order_;
  SymbolicMachine machine_;
  Terms& terms_ = machine_.terms;
  std::unique_ptr<Stepper> stepper_;
  std::vector<Store> stores_;
  std::map<TermId, Incoming> phis_;
};

}  // namespace

Trace trace_function(Function function) {
  return is_traceable(function[0].view) ? Tracer(function).run() : Trace();
}

std::vector<Function> functions_of(const Instructions& code) {
  std::vector<Function> functions;
  std::size_t begin = 0;
  for (std::size_t at = 1; at <= code.size(); ++at) {
    if (at < code.size() && !code[at].entry && code[at].view == code[begin].view) continue;
    functions.push_back(Function(code).subspan(begin, at - begin));
    begin = at;
  }
  return functions;
}

}  // namespace fpmatrix::code
