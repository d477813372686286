#include <fmt/ranges.h>
#include "driver/subject/kernel/kernel.hpp"
#include "support/error.hpp"

namespace fpmatrix::kernel {
namespace {

void check_options(const Shape& shape, const std::string& name) {
  const Standard& routine = shape.routine;
  const bool has_columns = routine.kind == Standard::gemm || routine.kind == Standard::gram;
  if (routine.columns < 1 || shape.items % routine.columns != 0 ||
      (routine.columns > 1 && !has_columns)) {
    throw Error("a {} with {} items cannot have {} columns", name, shape.items, routine.columns);
  }
  if (routine.kind == Standard::gram && shape.operands().rows != routine.columns) {
    throw Error("a gram with {} columns needs the square of that many items", routine.columns);
  }
  if (routine.column_major && routine.kind != Standard::gemv) {
    throw Error("only a gemv can be column_major");
  }
  if (routine.is_complex && routine.kind != Standard::gemm)
    throw Error("only a gemm can be complex");
  if (shape.n < 1) throw Error("a {} needs an n of 1 or more", name);
}

}  // namespace

const Strings& routine_names() {
  static const Strings names = {"none", "sum", "dot", "gemv", "gemm", "gram"};
  return names;
}

void check_routine(const Shape& shape) {
  if (shape.routine.kind == Standard::none) return;
  const std::string& name = routine_names().at(shape.routine.kind);
  check_options(shape, name);
  const runner::Operands operands = shape.operands();
  std::vector<long> needed = {operands.left_count()};
  if (operands.has_own_right()) needed.push_back(operands.right_count());
  std::vector<long> counts;
  for (const InputArray& input : shape.inputs) counts.push_back(input.count);
  if (counts != needed) {
    throw Error("this {} needs inputs of {} elements, not {}", name, fmt::join(needed, " and "),
                fmt::join(counts, " and "));
  }
  const bool fits = shape.routine.is_complex ? shape.decisions == std::vector{false, false}
                                             : shape.decisions == std::vector{false} ||
                                                   shape.decisions == std::vector{false, true};
  if (!fits) {
    throw Error("each item of a {} has one output and perhaps a decision, or two if complex", name);
  }
}

}  // namespace fpmatrix::kernel
