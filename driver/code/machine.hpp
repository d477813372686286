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

/// A store to an array. Stores to the stack are not recorded.
struct Store {
  std::size_t instruction;
  TermId address;
  TermIds words;
};

/// The registers and memory for symbolic execution. It assumes that arrays from different
/// parameters or symbols do not overlap.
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
  /// Makes the registers in [first, last) unknown.
  void forget_registers(int first, int last);

  TermIds load(TermId address, int words);
  /// Stores the words at the address. Pass `bytes` if the store is narrower than the words.
  void store(TermId address, const TermIds& words, int bytes = 0);
  /// Invalidates all arrays, and the stack from the `escaped` addresses upward. Call it after a
  /// function call or a write to an unknown address.
  void forget_memory(const TermIds& escaped = {});

  /// Returns unknown words that are unique to the current instruction. `name` labels them in a
  /// signature.
  TermIds fresh(int words, std::string name = {});
  /// Returns the words that an unmodelled instruction computes from `inputs`.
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

/// Executes the instructions of one instruction set on a SymbolicMachine.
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
