#pragma once

#include "driver/study/kernel/reproducer.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::study {

struct InputAnswer {
  inputs::Distance largest;  ///< Its kind is `none` if the variants agreed on every input.
  inputs::Witness shrunk;
  long runs = 0;  ///< The runs of each variant, up to the end of the search.
  bool is_fully_shrunk = true;
  std::optional<Reproducer> reproducer;
  std::string why_no_reproducer;
};

/// Searches for the input on which the pair differs most, and shrinks it until the deadline.
InputAnswer study_inputs(VariantPair& pair, std::uint64_t seed, Deadline::Time deadline);

}  // namespace fpmatrix::study
