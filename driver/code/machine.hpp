#pragma once

#include <compare>
#include <map>
#include <memory>
#include <span>
#include <string_view>

#include "driver/code/listing.hpp"
#include "driver/code/terms.hpp"

namespace fpmatrix::code {

enum class Space : std::uint8_t {
  registers,  ///< `id` is the register.
  cells,      ///< `id` is the index of a Pointer, and `word` its offset in bytes.
  versions,   ///< `id` is the base of an array, which changes version when it is written to.
};

struct Location {
  Space space = Space::registers;
  int id = 0;
  int word = 0;
  auto operator<=>(const Location&) const = default;
};

using State = std::map<Location, TermId>;

struct Result {
  std::size_t instruction;
  TermId value;
};

/// To an array, not to the stack.
struct Store {
  std::size_t instruction;
  TermId address;
  TermIds words;
};

/// The registers and memory that instructions act on. Arrays that come from different parameters
/// or symbols are taken not to overlap.
class SymbolicMachine {
 public:
  Terms terms;
  State state;
  std::size_t at = 0;  ///< The instruction being executed.
  std::vector<Result> results;
  std::vector<Store> stores;

  TermId get(const State& from, Location location);
  TermIds get_register(int id, int words);
  void set_register(int id, const TermIds& words);
  /// Those from `first` up to, but not including, `last`.
  void forget_registers(int first, int last);

  TermIds load(TermId address, int words);
  /// `bytes` is given where it is less than the words hold.
  void store(TermId address, const TermIds& words, int bytes = 0);
  /// After a call or a write to an unknown place: arrays, and the stack from `escaped` upward.
  void forget_memory(const TermIds& escaped = {});

  /// Words that only this instruction makes. `name` labels them in a signature.
  TermIds fresh(int words, std::string name = {});
  /// Words that an instruction with no model here makes from `inputs`.
  TermIds opaque(int words, std::string_view name, const TermIds& inputs);
  /// Records an operation of the current instruction.
  TermId compute(Term operation);

 private:
  TermId version_of(const State& from, TermId base);
  void forget_aliases(const Pointer& place, int bytes, bool floating);
  TermId new_version() {
    return terms.make({.number = static_cast<std::int64_t>(at) + 1, .name = "version"});
  }
};

/// One instruction set.
class Stepper {
 public:
  explicit Stepper(SymbolicMachine& machine) : machine_(machine), terms_(machine.terms) {}
  virtual ~Stepper() = default;
  /// Sets up the state at the function's entry.
  virtual void enter() {}
  virtual void step(const Instruction& instruction) = 0;

 protected:
  SymbolicMachine& machine_;
  Terms& terms_;
};

using Function = std::span<const Instruction>;

std::unique_ptr<Stepper> x86_stepper(SymbolicMachine& machine, Function function);
std::unique_ptr<Stepper> ptx_stepper(SymbolicMachine& machine);
std::unique_ptr<Stepper> sass_stepper(SymbolicMachine& machine, Function function);

}  // namespace fpmatrix::code
