#pragma once

#include "driver/numerics/order/model.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::study {

/// Recovery takes time that grows with the square of the length.
constexpr int max_order_length = 16384;

/// What `fpmatrix order` found.
struct OrderAnswer {
  std::string variant;
  std::string kernel;
  std::string precision;
  int length = 0;
  int element = 0;
  bool varies = false;
  order::Model model;
};

/// The order in which the request's one variant adds up one element of its one kernel, at the
/// smallest size that gives sums of `length` or more. Throws Error if that cannot be run.
OrderAnswer study_order(const StudyRequest& request, int length, int element);

}  // namespace fpmatrix::study
