#pragma once

#include "driver/numerics/order/model.hpp"
#include "driver/study/request.hpp"

namespace fpmatrix::study {

/// The length is limited because recovering an order takes quadratic time.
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

/// Recovers the order in which the request's one variant sums one output element of its one kernel.
/// Uses the smallest size that gives sums of at least `length` terms. Throws Error if that cannot
/// be run.
OrderAnswer study_order(const StudyRequest& request, int length, int element);

}  // namespace fpmatrix::study
