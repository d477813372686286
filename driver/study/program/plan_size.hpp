#pragma once

#include "driver/study/program/program_matrix.hpp"

namespace fpmatrix::study {

/// The variants that a study of a program can afford.
struct SizedPlan {
  Variants variants;
  std::string matrix;  ///< The name of the matrix that they come from.
  bool is_large = false;
  Strings not_tried;  ///< Sentences on what was left out.
};

/// Builds the baseline, to learn what the plan would cost. A program that is slow to build gets the
/// matrix `large`, unless the user has chosen the variants. It prints the estimate.
SizedPlan size_plan(StudyContext& context, ProgramMatrix& matrix, const Variants& plan);

}  // namespace fpmatrix::study
