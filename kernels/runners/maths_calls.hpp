#pragma once

#include <array>
#include <atomic>
#include <cstdint>

// The protocol between the driver and fpmatrix-maths.so, which stands between a program and its
// maths library. One run records each call's result in a table. Another then finds the calls for
// which its own library gives a different result, and can return the recorded one instead.
namespace fpmatrix::maths_calls {

/// It names the file that holds the Table.
inline constexpr const char* table_variable = "FPMATRIX_MATHS";

/// The functions whose results IEEE 754 leaves open, with one argument and with two.
// clang-format off
#define FPMATRIX_MATHS_FUNCTIONS(ONE, TWO)                                                     \
  ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cbrt) ONE(cos) ONE(cosh)  \
  ONE(erf) ONE(erfc) ONE(exp) ONE(exp10) ONE(exp2) ONE(expm1) ONE(j0) ONE(j1) ONE(lgamma)      \
  ONE(log) ONE(log10) ONE(log1p) ONE(log2) ONE(sin) ONE(sinh) ONE(tan) ONE(tanh) ONE(tgamma)   \
  ONE(y0) ONE(y1) TWO(atan2) TWO(hypot) TWO(pow)
// clang-format on

#define FPMATRIX_ENUMERATOR(name) name,
enum class Function : std::uint8_t {
  FPMATRIX_MATHS_FUNCTIONS(FPMATRIX_ENUMERATOR, FPMATRIX_ENUMERATOR)
};
#define FPMATRIX_NAME(name) #name,
inline constexpr std::array function_names{FPMATRIX_MATHS_FUNCTIONS(FPMATRIX_NAME, FPMATRIX_NAME)};

struct Call {
  Function function;
  bool is_single;
  std::array<double, 2> arguments;
  double result;

  [[nodiscard]] bool is_binary() const { return function >= Function::atan2; }
  [[nodiscard]] std::size_t index() const {
    return 2 * static_cast<std::size_t>(function) + (is_single ? 1 : 0);
  }
};

/// A place in the code from which a call gave another result than the recorded one.
struct Site {
  std::atomic<std::uint64_t> id;  ///< 0 if the slot is free.
  std::array<char, 4096> binary;
  std::array<char, 32> symbol;
  std::uint64_t return_address;  ///< As in the binary's own listing.
  Call first;
  double recorded;
  bool keeps_own;  ///< If false, the recorded result is returned.
};

/// The first distinct calls of one function in one precision.
struct Samples {
  std::atomic<std::size_t> count;
  std::array<Call, 1024> calls;
};

struct Table {
  struct Entry {
    std::atomic<std::uint64_t> key;
    double result;
  };
  static constexpr std::size_t most_calls = 6'000'000;

  bool is_recording;
  bool new_sites_keep_own;
  std::atomic<std::size_t> calls;  ///< The distinct ones. Recording ends at most_calls.
  std::array<Site, 256> sites;     ///< In the order in which they were found.
  std::array<Samples, 2 * function_names.size()> samples;
  std::array<Entry, 1 << 23> entries;
};

}  // namespace fpmatrix::maths_calls
