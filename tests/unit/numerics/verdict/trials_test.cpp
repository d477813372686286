// Seeded trials. --gtest_random_seed=N runs a fresh set.

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <map>

#include "support/text.hpp"
#include "tests/unit/numerics/verdict/simulation.hpp"

namespace fpmatrix::verdict {
namespace {

constexpr int trials = 1000;

Random random_for(int trial) {
  return Random(GTEST_FLAG_GET(random_seed) * 10'000 + trial);
}

/// Calls `work` with a float, a double, or a complex number of either.
template <class Work>
auto with_any_type(Random& random, Work work) {
  switch (random() % 6) {
    case 0:
      return work(std::complex<float>{});
    case 1:
      return work(std::complex<double>{});
    case 2:
      return work(double{});
    default:
      return work(float{});
  }
}

Summation any_order(Random& random) {
  return static_cast<Summation>(random() % static_cast<int>(Summation::count));
}

struct Sizes {
  std::size_t rows, depth, columns;
};

/// A dot product, a GEMV or a GEMM.
Sizes any_sizes(Random& random) {
  const auto between = [&](double low, double high) {
    return static_cast<std::size_t>(
        low * std::pow(high / low, std::uniform_real_distribution<double>()(random)));
  };
  const std::size_t n = between(3, 14);
  const std::vector<Sizes> choices = {{1, between(4, 6000), 1},
                                      {between(2, 30), between(4, 300), 1},
                                      {3 * n, 3 * n, 1},
                                      {between(2, 8), between(4, 80), between(2, 8)},
                                      {n, n, n}};
  return choices[random() % choices.size()];
}

template <class T>
Dense<T> any_data(Random& random, std::size_t rows, std::size_t columns, int kind) {
  double index = 0;
  return changed(uniform<T>(random, rows, columns), [&](double value) {
    ++index;
    const std::array kinds = {
        value,
        std::abs(value),
        std::ldexp(value, static_cast<int>(random() % 40) - 20),
        std::ldexp(std::abs(value), static_cast<int>(random() % 30)),
        0.1,                  // Rounding errors all line up.
        1 / (index * index),  // The tail is absorbed, as if dropped.
        1 + value * 1e-5,     // Every layout gives nearly the same.
        std::fmod(index, 2) * 2000 - 1000 + value,
        std::round(value * 3000),
        value * std::sqrt(std::numeric_limits<RealOf<T>>::min()),  // Products underflow.
    };
    return kinds[kind % kinds.size()];
  });
}

/// Makes each row's second half all but cancel its first: conditions reach 1/u and more.
template <class T>
void make_cancel(Dense<T>& a, Dense<T>& b) {
  const std::size_t half = a.columns / 2;
  for (std::size_t k = 1; k < half; ++k) {
    for (std::size_t row = 0; row < a.rows; ++row) a(row, half + k) = -a(row, k);
    for (std::size_t column = 0; column < b.columns; ++column) b(half + k, column) = b(k, column);
  }
}

TEST(Trials, CorrectResultsAreCalledRounding) {
  double worst_condition = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Random random = random_for(trial);
    const Verdict verdict = with_any_type(random, [&]<class T>(T) {
      const auto [rows, depth, columns] = any_sizes(random);
      Dense<T> a = any_data<T>(random, rows, depth, trial);
      Dense<T> b = any_data<T>(random, depth, columns, random() % 2 == 0 ? trial : 1);
      if (random() % 4 == 0) b.values.assign(b.values.size(), T{1});
      if (random() % 4 == 0) make_cancel(a, b);
      return judge_product(a, b, multiply(a, b, any_order(random)));
    });
    EXPECT_EQ(name_of(verdict.kind), "rounding")
        << fmt::format("trial {}: {}", trial, ids_of(verdict));
    EXPECT_EQ(verdict.beyond_worst_case, 0U) << trial;
    worst_condition = std::max(worst_condition, verdict.median_condition);
  }
  EXPECT_GT(worst_condition, 1e12);
}

/// The memory of `matrix`, taken as all real parts and then all imaginary parts.
template <class T>
Dense<T> read_as_split(const Dense<T>& matrix) {
  const auto* scalars = reinterpret_cast<const RealOf<T>*>(matrix.values.data());
  std::size_t next = 0;
  return changed(matrix, [&](double) {
    const std::size_t k = next++;
    return scalars[k % 2 * matrix.values.size() + k / 2];
  });
}

/// Every faulty result that these operands allow, with the name that it should be given.
template <class T>
std::pair<std::string, Dense<T>> plant_fault(Random& random, const Dense<T>& a, const Dense<T>& b) {
  const auto order = static_cast<Summation>(random() % static_cast<int>(Summation::sorted));
  const auto times = [&](const Dense<T>& x, const Dense<T>& y) { return multiply(x, y, order); };
  const auto narrowed = [&](int bits, bool truncate) {
    return times(cut(a, bits, truncate), cut(b, bits, truncate));
  };
  constexpr bool complex = !std::is_floating_point_v<T>;
  const bool square = a.rows == a.columns && a.rows == b.columns;
  while (true) {
    const auto choice = random() % 14;
    if (choice == 0) return {"tf32-rounded", narrowed(11, false)};
    if (choice == 1) return {"tf32-truncated", narrowed(11, true)};
    if (choice == 2) return {"bf16-rounded", narrowed(8, false)};
    if (choice == 3) return {"bf16-truncated", narrowed(8, true)};
    if (choice == 4 && sizeof(RealOf<T>) == 8) return {"f32-rounded", narrowed(24, false)};
    if (choice == 5 && a.rows > 1) return {"transposed", times(misread(a), b)};
    if (choice == 6 && b.columns > 1) return {"transposed", times(a, misread(b))};
    if (choice == 7 && b.columns > 1) return {"transposed", misread(times(a, b))};
    if (choice == 8 && square) return {"swapped-operands", times(b, a)};
    if (choice == 9) return {"dropped-tail", multiply(a, b, order, 1 + (a.columns - 2) % 8)};
    if (choice == 10 && a.rows > 1) {
      Dense<T> c = times(a, b);
      std::partial_sum(c.values.begin(), c.values.end(), c.values.begin());
      return {"uncleared-accumulator", c};
    }
    if (choice == 11) {
      return {"uncleared-accumulator", changed(times(a, b), [](double x) { return 2 * x; })};
    }
    if (choice == 12 && complex) {
      int sign = -1;
      return {"missing-conjugate",
              times(changed(a, [&](double x) { return x * (sign *= -1); }), b)};
    }
    if (choice == 13 && complex)
      return {"split-complex", times(read_as_split(a), read_as_split(b))};
  }
}

TEST(Trials, PlantedFaultsAreNamed) {
  std::vector<std::string> missed;
  std::map<std::string, int> planted;
  for (int trial = 0; trial < trials; ++trial) {
    Random random = random_for(trial);
    with_any_type(random, [&]<class T>(T) {
      auto [rows, depth, columns] = any_sizes(random);
      // One long sum holds too little evidence: see OneLongSumMayHideItsInputFormat.
      depth = std::min<std::size_t>(depth, 300);
      const double low = trial % 2 == 0 ? 0 : -1;
      const Dense<T> a = uniform<T>(random, rows, depth, low);
      const Dense<T> b = uniform<T>(random, depth, columns, low);
      const auto [fault, c] = plant_fault(random, a, b);
      const Verdict verdict = judge_product(a, b, c);
      const bool is_format = fault.ends_with("rounded") || fault.ends_with("truncated");
      ++planted[fault];
      if (contains(ids_of(verdict), fault) &&
          verdict.kind == (is_format ? VerdictKind::lower_precision : VerdictKind::not_rounding)) {
        return;
      }
      missed.push_back(fmt::format("trial {}: {} in {}x{}x{} was called {} {}", trial, fault, rows,
                                   depth, columns, name_of(verdict.kind), ids_of(verdict)));
    });
  }
  fmt::print("named {} of {}\n{}\n", trials - missed.size(), trials, fmt::join(missed, "\n"));
  EXPECT_LE(missed.size(), trials / 100U);
  EXPECT_EQ(planted.size(), 11U);
}

}  // namespace
}  // namespace fpmatrix::verdict
