#include "host_ref/format.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix::host_ref {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64 &&
                  std::numeric_limits<long double>::max_exponent >= 16384,
              "long double must hold every value of the x87 format");

constexpr int x87_bytes = 10;
constexpr std::uint64_t x87_leading_bit = std::uint64_t{1} << 63;
constexpr int x87_top_exponent = 0x7fff;

template <class T>
T load(const char* element) {
  T value{};
  std::memcpy(&value, element, sizeof value);
  return value;
}

template <class T>
void store(T value, std::string& elements) {
  elements.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// The x87 format is read and written field by field, because the host's long double may differ.
long double decode_x87(const char* element) {
  const auto significand = load<std::uint64_t>(element);
  const auto top = load<std::uint16_t>(element + sizeof significand);
  const int biased = top & x87_top_exponent;
  // The x87 treats a number with a normal exponent but no leading bit as a NaN.
  long double magnitude = NAN;
  if (biased == x87_top_exponent) {
    if (significand == x87_leading_bit) magnitude = INFINITY;
  } else if (biased == 0 || significand >= x87_leading_bit) {
    magnitude = std::ldexp(static_cast<long double>(significand),
                           std::max(biased, 1) - f80.max_exponent() - 63);
  }
  return top > x87_top_exponent ? -magnitude : magnitude;
}

void encode_x87(long double rounded, std::string& elements) {
  std::uint64_t significand =
      std::isnan(rounded) ? x87_leading_bit | x87_leading_bit >> 1 : x87_leading_bit;
  int biased = x87_top_exponent;
  if (std::isfinite(rounded)) {
    const int exponent = std::max(std::ilogb(rounded), f80.min_exponent());
    significand = static_cast<std::uint64_t>(std::ldexp(std::abs(rounded), 63 - exponent));
    biased = significand >= x87_leading_bit ? exponent + f80.max_exponent() : 0;
  }
  store(significand, elements);
  store(static_cast<std::uint16_t>(biased | (std::signbit(rounded) ? 0x8000 : 0)), elements);
  elements.append(f80.bytes - x87_bytes, '\0');
}

long double decode_short(const Format& format, std::uint16_t bits) {
  const int fraction_bits = format.significand_bits - 1;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  const int biased = (bits & 0x7fff) >> fraction_bits;
  long double magnitude = 0;
  if (biased == 2 * format.max_exponent() + 1) {
    magnitude = fraction == 0 ? INFINITY : NAN;
  } else {
    const int significand = biased == 0 ? fraction : fraction + (1 << fraction_bits);
    magnitude = std::ldexp(static_cast<double>(significand),
                           std::max(biased, 1) - format.max_exponent() - fraction_bits);
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::uint16_t encode_short(const Format& format, long double rounded) {
  const int fraction_bits = format.significand_bits - 1;
  const int sign = std::signbit(rounded) ? 0x8000 : 0;
  const int infinity = (2 * format.max_exponent() + 1) << fraction_bits;
  if (std::isnan(rounded)) return infinity | 1 << (fraction_bits - 1);
  if (std::isinf(rounded)) return sign | infinity;
  const int exponent = std::max(std::ilogb(rounded), format.min_exponent());
  const auto significand =
      static_cast<int>(std::ldexp(std::abs(rounded), fraction_bits - exponent));
  // A normal number's leading bit carries into the exponent field.
  return sign | (((exponent - format.min_exponent()) << fraction_bits) + significand);
}

}  // namespace

long double Format::largest() const {
  return std::ldexp(2 - std::ldexp(1.0L, 1 - significand_bits), max_exponent());
}

long Format::ulp_exponent(long exponent) const {
  return std::max<long>(exponent, min_exponent()) - (significand_bits - 1);
}

long double Format::round(long double value) const {
  if (!std::isfinite(value) || value == 0) return value;
  const auto last_place = static_cast<int>(ulp_exponent(std::ilogb(value)));
  const long double rounded = std::ldexp(std::rint(std::ldexp(value, -last_place)), last_place);
  return std::abs(rounded) > largest() ? std::copysign(HUGE_VALL, value) : rounded;
}

long double Format::decode(const char* element) const {
  switch (bytes) {
    case 2:
      return decode_short(*this, load<std::uint16_t>(element));
    case 4:
      return load<float>(element);
    case 8:
      return load<double>(element);
    default:
      return decode_x87(element);
  }
}

std::vector<long double> Format::decode_all(std::string_view elements) const {
  std::vector<long double> values(elements.size() / bytes);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = decode(&elements[k * bytes]);
  return values;
}

void Format::encode(long double value, std::string& elements) const {
  if (std::isnan(value)) value = std::numeric_limits<long double>::quiet_NaN();
  switch (bytes) {
    case 2:
      return store(encode_short(*this, round(value)), elements);
    case 4:
      return store(static_cast<float>(value), elements);
    case 8:
      return store(static_cast<double>(value), elements);
    default:
      return encode_x87(round(value), elements);
  }
}

std::string Format::bits(long double value) const {
  std::string element;
  encode(value, element);
  std::string text = "0x";
  for (int k = std::min(bytes, x87_bytes) - 1; k >= 0; --k) {
    text += fmt::format("{:02x}", static_cast<unsigned char>(element[k]));
  }
  return text;
}

const std::vector<Precision>& precisions() {
  static const std::vector<Precision> all = {{"f32", f32, "float", "float"},
                                             {"f64", f64, "double", "double"},
                                             {"f80", f80, "long double", "long double"},
                                             {"f32-acc64", f32, "float", "double"},
                                             {"f16", f16, "__half", "__half"},
                                             {"bf16", bf16, "__nv_bfloat16", "__nv_bfloat16"}};
  return all;
}

const Precision& precision_named(const std::string& name) {
  Strings names;
  for (const Precision& precision : precisions()) {
    const std::string wanted = lower_case(name);
    if (precision.name == wanted || (precision.type == wanted && !precision.is_mixed())) {
      return precision;
    }
    names.push_back(precision.name);
  }
  throw Error("{}", unknown_name("precision", name, names));
}

void canonicalise(const Format& format, std::string& elements) {
  std::string nan;
  format.encode(NAN, nan);
  for (std::size_t at = 0; at + format.bytes <= elements.size(); at += format.bytes) {
    if (std::isnan(format.decode(&elements[at]))) {
      std::memcpy(&elements[at], nan.data(), nan.size());
    } else if (format.bytes > x87_bytes) {
      std::memset(&elements[at + x87_bytes], 0, format.bytes - x87_bytes);
    }
  }
}

}  // namespace fpmatrix::host_ref
