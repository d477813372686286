#pragma once

#include <optional>
#include <set>

#include "driver/code/formula.hpp"
#include "driver/code/trace.hpp"

namespace fpmatrix::code {

/// A traced function, and the questions that formulas ask of it.
class Dataflow {
 public:
  Dataflow(Function function, const std::vector<Parameter>& parameters, Modes modes);

  /// The values that reach a merged one, if all its words meet in one block.
  std::optional<Incoming> incoming(TermId merged);
  [[nodiscard]] std::int64_t block_of(TermId merged) const;
  /// What a variable holds after one more trip, if every way round its loop agrees.
  std::optional<TermId> next_value(TermId merged);
  /// A compiler calls sqrt only to set errno where its own root is NaN. That path is left out.
  TermId without_error_path(TermId value);
  /// The values that are not themselves merged, over all paths; nothing if one is unknown.
  std::optional<std::set<TermId>> alternatives(TermId value);
  /// Whether, on some path, the value is one of `sources` or is computed from one.
  bool comes_from(TermId value, const std::set<TermId>& sources);

  /// The format of the value that a stored word is part of.
  [[nodiscard]] TermFormat format_of(TermId word) const;
  /// The narrowest format of any array element that the function computes with.
  [[nodiscard]] TermFormat data_format() const { return data_format_; }
  [[nodiscard]] int element_bytes(TermFormat format) const;

  /// Applies what the control words add to an instruction's own rounding.
  void apply_modes(Node& node) const;

  /// The number of the parameter, or -1.
  [[nodiscard]] int parameter_of(TermId base) const;
  /// Empty for the stack and for memory that no parameter or global leads to.
  [[nodiscard]] std::string name_of(TermId base) const;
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
