#pragma once

#include <optional>
#include <set>

#include "driver/code/formula.hpp"
#include "driver/code/trace.hpp"

namespace fpmatrix::code {

/// A traced function, with the dataflow queries that are needed to build its formulas.
class Dataflow {
 public:
  Dataflow(Function function, const std::vector<Parameter>& parameters, Modes modes);

  /// Returns the values that reach a merged value, or nothing if its words merge in different
  /// blocks.
  std::optional<Incoming> incoming(TermId merged);
  [[nodiscard]] std::int64_t block_of(TermId merged) const;
  /// Returns a loop variable's value after one more iteration, or nothing unless all paths around
  /// the loop agree.
  std::optional<TermId> next_value(TermId merged);
  /// Returns the value without its errno path. Compilers call sqrt only to set errno when their
  /// inline square root is NaN.
  TermId without_error_path(TermId value);
  /// Returns the unmerged values that reach `value` over all paths, or nothing if one is unknown.
  std::optional<std::set<TermId>> alternatives(TermId value);
  /// Returns whether, on some path, the value is one of `sources` or is computed from one.
  bool comes_from(TermId value, const std::set<TermId>& sources);

  /// Returns the format of the value that a stored word is part of.
  [[nodiscard]] TermFormat format_of(TermId word) const;
  /// Returns the narrowest format of any array element that the function computes with.
  [[nodiscard]] TermFormat data_format() const { return data_format_; }
  [[nodiscard]] int element_bytes(TermFormat format) const;

  /// Applies the x87 precision and the MXCSR flush-to-zero mode to the node's rounding.
  void apply_modes(Node& node) const;

  /// Returns the index of the parameter that `base` is, or -1.
  [[nodiscard]] int parameter_of(TermId base) const;
  /// Returns the name of the array at `base`. It is empty for the stack, and for memory that no
  /// parameter or global points to.
  [[nodiscard]] std::string name_of(TermId base) const;
  /// Returns whether a parameter has this name.
  [[nodiscard]] bool is_taken(const std::string& name) const;

  [[nodiscard]] Function function() const { return function_; }

  Trace trace;
  Terms& terms = trace.terms;

 private:
  const std::vector<Parameter>& parameters_;
  Function function_;
  Modes modes_;
  TermFormat data_format_ = TermFormat::none;
};

}  // namespace fpmatrix::code
