#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <cmath>
#include <functional>

#include "driver/code/formula.hpp"
#include "support/error.hpp"

namespace fpmatrix::code {

using Numbers = std::vector<long double>;

inline long double rounded_to(TermFormat format, long double value) {
  if (format == TermFormat::single) return static_cast<float>(value);
  if (format == TermFormat::binary64) return static_cast<double>(value);
  if (format == TermFormat::extended || value == 0 || !std::isfinite(value)) return value;
  const bool half = format == TermFormat::half;
  const int last_place = std::max(std::ilogb(value), half ? -14 : -126) - (half ? 10 : 7);
  const long double result = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  return half && std::abs(result) > 65504 ? result * HUGE_VALL : result;
}

template <class T>
long double applied(TermKind kind, const Numbers& x) {
  if (kind == TermKind::add) return T(x[0]) + T(x[1]);
  if (kind == TermKind::multiply) return T(x[0]) * T(x[1]);
  if (kind == TermKind::divide) return T(x[0]) / T(x[1]);
  if (kind == TermKind::fused) return std::fma(T(x[0]), T(x[1]), T(x[2]));
  return kind == TermKind::square_root ? std::sqrt(T(x[0])) : T(x[0]);
}

inline long double called(const std::string& name, [[maybe_unused]] long double x) {
#ifdef __x86_64__
  const __m128 narrow = _mm_set_ss(static_cast<float>(x));
  if (name == "rcp") return _mm_cvtss_f32(_mm_rcp_ss(narrow));
  if (name == "rsqrt") return _mm_cvtss_f32(_mm_rsqrt_ss(narrow));
#endif
  throw Error("no model of {}", name);
}

inline long double operated(const Node& node, TermKind kind, const Numbers& x) {
  if (kind == TermKind::constant) return node.value;
  if (kind == TermKind::negate) return -x[0];
  if (kind == TermKind::absolute) return std::abs(x[0]);
  if (kind == TermKind::call) return called(node.name, x[0]);
#ifdef __x86_64__
  if (node.significand_bits == 53) {
    unsigned short control = 0x27f;
    asm volatile("fldcw %0" : : "m"(control) : "memory");
    const volatile long double result = applied<long double>(kind, x);
    control = 0x37f;
    asm volatile("fldcw %0" : : "m"(control) : "memory");
    return result;
  }
#endif
  if (node.format == TermFormat::single) return applied<float>(kind, x);
  if (node.format == TermFormat::binary64) return applied<double>(kind, x);
  return rounded_to(node.format, applied<long double>(kind, x));
}

/// The formula's results. The nth sum that ptxas may fuse is fused if bit n of `fusions` is set.
inline Numbers evaluate(const Formula& formula, const std::function<long double(const Node&)>& leaf,
                        unsigned fusions = 0) {
  Numbers values;
  for (const Node& node : formula.nodes) {
    TermKind kind = node.kind;
    Numbers inputs;
    for (const int operand : node.operands) inputs.push_back(values[operand]);
    for (std::size_t side = 0; node.kind == TermKind::add && node.may_fuse && side < 2; ++side) {
      const Node* product = &formula.nodes[node.operands[side]];
      const int sign = product->kind == TermKind::negate ? -1 : 1;
      if (sign < 0) product = &formula.nodes[product->operands[0]];
      if (product->kind != TermKind::multiply || !product->may_fuse) continue;
      if (fusions % 2 == 1) {
        kind = TermKind::fused;
        inputs = {sign * values[product->operands[0]], values[product->operands[1]],
                  values[node.operands[1 - side]]};
      }
      fusions /= 2;
    }
    values.push_back(kind == TermKind::element || kind == TermKind::merged
                         ? leaf(node)
                         : operated(node, kind, inputs));
  }
  Numbers results;
  for (const int result : formula.results) results.push_back(values[result]);
  return results;
}

}  // namespace fpmatrix::code
