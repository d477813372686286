// Times the exact accumulator against MPFR's correctly rounded sums and dot products.

#include <benchmark/benchmark.h>
#include <mpfr.h>

#include <cmath>
#include <random>
#include <vector>

#include "host_ref/linear/product.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::linear {
namespace {

constexpr std::size_t term_count = 1 << 18;

/// Returns normal deviates, each scaled by a random power of two from a range of `binades`.
template <class T>
std::vector<T> deviates(std::size_t count, long binades, int seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    const auto exponent = static_cast<int>(static_cast<long>(random() % binades) - binades / 2);
    value = std::ldexp(std::normal_distribution<T>()(random), exponent);
  }
  return values;
}

/// The fastest way to use MPFR: exact products in one preallocated block, then mpfr_sum.
class MpfrDot {
 public:
  explicit MpfrDot(int bits) : limbs_(2 * term_count), numbers_(term_count) {
    for (std::size_t k = 0; k < term_count; ++k) {
      mpfr_custom_init_set(&numbers_[k], MPFR_ZERO_KIND, 0, bits, &limbs_[2 * k]);
      pointers_.push_back(&numbers_[k]);
    }
  }

  /// Returns the dot product of `x` and `y`, or the sum of `x` if `y` is null.
  template <class T>
  double operator()(const T* x, const T* y) {
    for (std::size_t k = 0; k < term_count; ++k) {
      // A double holds the product of two floats.
      const bool short_product = y != nullptr && sizeof(T) == 4;
      mpfr_set_d(pointers_[k], short_product ? double{x[k]} * y[k] : x[k], MPFR_RNDN);
      if (y != nullptr && !short_product) mpfr_mul_d(pointers_[k], pointers_[k], y[k], MPFR_RNDN);
    }
    MPFR_DECL_INIT(total, 53);
    mpfr_sum(total, pointers_.data(), term_count, MPFR_RNDN);
    return mpfr_get_d(total, MPFR_RNDN);
  }

 private:
  std::vector<mp_limb_t> limbs_;
  std::vector<__mpfr_struct> numbers_;
  std::vector<mpfr_ptr> pointers_;
};

void count_terms(benchmark::State& state, std::size_t terms) {
  state.counters["per_term"] = {
      static_cast<double>(terms),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

template <class T>
void one_output(benchmark::State& state) {
  const bool products = state.range(0) != 0;
  const auto x = deviates<T>(term_count, state.range(1), 1);
  const auto y = deviates<T>(term_count, state.range(1), 2);
  const MatrixView x_view = vector_view(x.data(), term_count);
  const Product product = products ? dot(x_view, vector_view(y.data(), term_count)) : sum(x_view);
  MpfrDot mpfr(products && sizeof(T) == 8 ? 106 : 53);
  const auto by_mpfr = [&] { return mpfr(x.data(), products ? y.data() : nullptr); };
  const auto by_accumulator = [&] { return evaluate_one(product, 0).value; };
  if (by_mpfr() != by_accumulator()) return state.SkipWithError("the bits differ from MPFR's");
  while (state.KeepRunning())
    benchmark::DoNotOptimize(state.range(2) != 0 ? by_mpfr() : by_accumulator());
  count_terms(state, term_count);
}

template <class T>
void square_product(benchmark::State& state) {
  const auto n = static_cast<std::size_t>(state.range(0));
  const auto columns = static_cast<std::size_t>(state.range(1));
  const Order order = state.range(2) != 0 ? Order::column_major : Order::row_major;
  const auto a = deviates<T>(n * n, 1, 1);
  const Product product =
      gemm(matrix_view(a.data(), n, n, order), matrix_view(a.data(), n, columns, order));
  while (state.KeepRunning())
    benchmark::DoNotOptimize(evaluate(product, static_cast<int>(state.range(3))));
  count_terms(state, n * n * columns);
}

void products_to_time(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"n", "columns", "column_major", "threads"})
      ->ArgsProduct({{4000}, {1}, {0, 1}, {1}})
      ->ArgsProduct({{600}, {600}, {0}, {1, available_cores()}})
      ->UseRealTime();
}

BENCHMARK(one_output<float>)
    ->ArgNames({"dot", "binades", "mpfr"})
    ->ArgsProduct({{0, 1}, {1, 100}, {0, 1}});
BENCHMARK(one_output<double>)
    ->ArgNames({"dot", "binades", "mpfr"})
    ->ArgsProduct({{0, 1}, {1, 100, 900}, {0, 1}});
BENCHMARK(square_product<float>)->Apply(products_to_time);
BENCHMARK(square_product<double>)->Apply(products_to_time);

}  // namespace
}  // namespace fpmatrix::linear
