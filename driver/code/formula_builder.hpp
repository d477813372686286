#pragma once

#include <optional>
#include <set>

#include "driver/code/dataflow.hpp"

namespace fpmatrix::code {

/// Builds one formula, or finds that there is none.
class FormulaBuilder {
 public:
  explicit FormulaBuilder(Dataflow& flow) : flow_(flow), terms_(flow.terms) {}

  /// Returns the formula of a value that is stored to `target`. It does not expand `loop_results`,
  /// because their loops have formulas of their own.
  std::optional<Formula> for_store(TermId value, const std::string& target,
                                   const std::set<TermId>& loop_results);
  /// Returns the formula of a loop variable and of the variables that it depends on.
  std::optional<Formula> for_loop(TermId variable);

  std::map<TermId, int> nodes;
  TermIds variables;

 private:
  bool add(TermId id, std::size_t depth = 0);
  bool name_variable(TermId id, Node& node);
  bool name_elements();
  std::optional<Formula> finish(const Strings& targets);

  Dataflow& flow_;
  Terms& terms_;
  Formula formula_;
  const std::set<TermId>* loop_results_ = nullptr;
  std::int64_t loop_ = -1;
};

}  // namespace fpmatrix::code
