#include "driver/numerics/variables/variable.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "support/interrupt.hpp"

namespace fpmatrix::variables {
namespace {

std::size_t product_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

/// Returns a shape that holds whole chunks of both variables if it can, so that each chunk is
/// decompressed once.
Shape block_shape(const Variable& a, const Variable& b) {
  const std::size_t wanted = a.kind == ValueKind::text ? 1 << 12 : 1 << 16;
  const std::size_t most = a.kind == ValueKind::text ? 1 << 16 : 1 << 21;
  const std::size_t rank = a.shape.size();
  const std::size_t divisible = std::min({rank, a.whole_from, b.whole_from});
  Shape block = a.shape;
  for (std::size_t axis = 0; axis < divisible; ++axis) {
    const auto chunk = [&](const Variable& one) {
      return axis < one.chunk.size() ? one.chunk[axis] : 1;
    };
    block[axis] = std::min(a.shape[axis], std::max(chunk(a), chunk(b)));
  }
  for (std::size_t axis = 0; axis < divisible && product_of(block) > most; ++axis)
    block[axis] = std::max<std::size_t>(1, most / (product_of(block) / block[axis]));
  for (std::size_t axis = divisible; axis-- > 0;) {
    const std::size_t factor = std::max<std::size_t>(1, wanted / product_of(block));
    block[axis] = std::min(a.shape[axis], block[axis] * factor);
  }
  return block;
}

}  // namespace

std::size_t Slab::size() const {
  return product_of(count);
}

std::size_t Slab::position_of(std::size_t k, const Shape& shape) const {
  std::size_t position = 0;
  for (std::size_t axis = shape.size(), stride = 1; axis-- > 0; stride *= shape[axis]) {
    position += (start[axis] + k % count[axis]) * stride;
    k /= count[axis];
  }
  return position;
}

void* Block::reserve_numbers(std::size_t count) {
  bytes_.resize(std::max(bytes_.size(), count * sizeof(double)));
  return bytes_.data();
}

std::string Block::text_at(std::size_t k, ValueKind kind) const {
  if (kind == ValueKind::f32) return fmt::format("{}", numbers<float>()[k]);
  if (kind == ValueKind::f64) return fmt::format("{}", numbers<double>()[k]);
  if (kind == ValueKind::i64) return std::to_string(numbers<std::int64_t>()[k]);
  return kind == ValueKind::u64 ? std::to_string(numbers<std::uint64_t>()[k]) : texts.at(k);
}

void add_variable(Variables& variables, std::string name, Variable variable) {
  while (variables.contains(name)) name += '\'';
  variables.emplace(std::move(name), std::move(variable));
}

void for_each_slab(const Variable& a, const Variable& b,
                   const std::function<void(const Slab&)>& visit) {
  if (a.size() == 0) return;
  const Shape block = block_shape(a, b);
  Slab slab{Shape(block.size()), block};
  for (bool is_last = false; !is_last;) {
    check_interrupt();
    for (std::size_t axis = 0; axis < block.size(); ++axis)
      slab.count[axis] = std::min(block[axis], a.shape[axis] - slab.start[axis]);
    visit(slab);
    is_last = true;
    for (std::size_t axis = block.size(); is_last && axis-- > 0;) {
      slab.start[axis] += block[axis];
      is_last = slab.start[axis] >= a.shape[axis];
      if (is_last) slab.start[axis] = 0;
    }
  }
}

std::string index_words(std::size_t position, const Shape& shape) {
  Shape index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    index[axis] = position % shape[axis];
  return shape.empty() ? "" : fmt::format("[{}]", fmt::join(index, ", "));
}

std::string shape_words(const Shape& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "×"));
}

}  // namespace fpmatrix::variables
