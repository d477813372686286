#include "host_ref/inputs.hpp"

#include <array>
#include <cmath>
#include <random>

namespace fpmatrix::host_ref {
namespace {

/// Draws input values. It avoids the standard distributions, because the C++ standard fixes the
/// output of mt19937_64 but not theirs. Each step is rounded to 64 bits, so that every host draws
/// the same values.
class Sampler {
 public:
  Sampler(const Format& format, std::uint64_t seed) : format_(format), engine_(seed) {}

  long double next(const Values& values) {
    switch (values.distribution) {
      case Distribution::uniform:
        return uniform(values.low, values.high);
      case Distribution::wide:
        return with_exponent(static_cast<int>(-values.low * format_.min_exponent()),
                             static_cast<int>(values.high * format_.max_exponent()));
      case Distribution::cancelling:
        return cancelling();
      case Distribution::special:
        return special();
      case Distribution::tiny:
        return with_exponent(format_.min_exponent() - format_.significand_bits / 2,
                             format_.min_exponent() + 2);
    }
    return 0;
  }

 private:
  long double unit() { return static_cast<long double>(engine_()) * 0x1p-64L; }
  long double sign() { return engine_() % 2 == 0 ? 1 : -1; }

  long double uniform(long double low, long double high) {
    const long double width = as_x87(high - low);
    // The second term fills the low bits that the first leaves empty in values near zero.
    const long double coarse = as_x87(low + as_x87(width * unit()));
    const long double value = format_.round(as_x87(coarse + as_x87(width * unit()) * 0x1p-64L));
    return value < high ? value : format_.round(low);
  }

  long double with_exponent(int low, int high) {
    const int exponent = low + static_cast<int>(engine_() % (high - low + 1));
    const long double magnitude =
        std::min(std::ldexp(as_x87(1 + unit()), exponent), format_.largest());
    return format_.round(sign() * magnitude);
  }

  /// Returns the next of a sequence: eight values, then their negatives in reverse order with their
  /// low bits changed.
  long double cancelling() {
    const std::size_t place = count_++ % (2 * pending_.size());
    const int third = format_.significand_bits / 3;
    if (place < pending_.size()) return pending_[place] = with_exponent(-third / 2, third / 2);
    const long double partner = pending_[2 * pending_.size() - 1 - place];
    return as_x87(-partner * as_x87(1 + std::ldexp(uniform(-1, 1), -third)));
  }

  long double special() {
    const std::array<long double, 8> magnitudes = {
        0,
        0,
        1,
        INFINITY,
        NAN,
        format_.largest(),
        std::ldexp(1.0L, format_.min_exponent()),
        std::ldexp(1.0L, static_cast<int>(format_.ulp_exponent(format_.min_exponent())))};
    const std::size_t pick = engine_() % (magnitudes.size() + 3);
    return pick < magnitudes.size() ? sign() * magnitudes[pick] : uniform(-2, 2);
  }

  Format format_;
  std::mt19937_64 engine_;
  std::array<long double, 8> pending_{};
  std::size_t count_ = 0;
};

}  // namespace

std::string make_input(const Format& format, const Values& values, long count, std::uint64_t seed) {
  Sampler sampler(format, seed);
  std::string elements;
  elements.reserve(count * format.bytes);
  for (long k = 0; k < count; ++k) format.encode(sampler.next(values), elements);
  return elements;
}

}  // namespace fpmatrix::host_ref
