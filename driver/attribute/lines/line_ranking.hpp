#pragma once

#include "driver/attribute/lines/part_search.hpp"
#include "driver/attribute/program/partial_answer.hpp"

namespace fpmatrix::explain {

/// A function or a line, and the parts of a switched build that belong to it.
struct Candidate {
  pin::Line line;  ///< For a function, only the file is used.
  std::string function;
  Subset parts;
};
using Candidates = std::vector<Candidate>;

std::vector<Subset> parts_of(const Candidates& candidates);

/// Adds functions and lines to a suspect as a search confirms them, the largest effect first.
class Ranking {
 public:
  Ranking(ProgramExperiments& experiments, Suspect& suspect, PartialAnswer& proved);

  /// Returns the indices of the functions that move the output alone, the largest effect first.
  Subset rank_functions(PartSearch& search, const Candidates& functions);
  /// Tries the lines in order until the limit is spent. Returns the indices of those that move the
  /// output alone.
  Subset rank_lines(PartSearch& search, const Candidates& lines, const SearchLimit& limit);
  /// These add a confirmed function or line. They are for those that have no effect of their own to
  /// rank them by.
  void add_function(const Candidate& function);
  void add_line(const Candidate& line, std::optional<double> effect = {},
                std::size_t outputs_moved = 0);

 private:
  void begin(const PartSearch& search);

  ProgramExperiments& experiments_;
  Suspect& suspect_;
  PartialAnswer& proved_;
  bool has_distances_ = false;
};

}  // namespace fpmatrix::explain
