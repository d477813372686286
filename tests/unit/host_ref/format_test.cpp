#include "host_ref/format.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

#include "host_ref/inputs.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::host_ref {
namespace {

TEST(Format, Every16BitPatternReadsBack) {
  for (const Format& format : {f16, bf16}) {
    for (int pattern = 0; pattern < 1 << 16; ++pattern) {
      const std::string element = {static_cast<char>(pattern), static_cast<char>(pattern >> 8)};
      const long double value = format.decode(element.data());
      std::string again;
      format.encode(value, again);
      ASSERT_TRUE(std::isnan(value) || again == element) << format.name << " " << pattern;
    }
  }
}

TEST(Format, KnownEncodings) {
  EXPECT_EQ(f16.bits(65504), "0x7bff");
  EXPECT_EQ(f16.bits(65520), "0x7c00");
  EXPECT_EQ(f16.bits(0x1p-24), "0x0001");
  EXPECT_EQ(f16.bits(0x1p-25), "0x0000");
  EXPECT_EQ(bf16.bits(-1 - 0x1p-8), "0xbf80");
  EXPECT_EQ(f32.bits(0.1L), "0x3dcccccd");
  EXPECT_EQ(f80.bits(1), "0x3fff8000000000000000");
}

TEST(Format, RoundsAsTheHardwareDoes) {
  std::mt19937_64 engine(2);
  for (int k = 0; k < 20000; ++k) {
    // Few bits are set beyond the format's, so that ties are common.
    const long double value = std::ldexp(static_cast<long double>(engine() >> 37),
                                         static_cast<int>(engine() % 300) - 185);
    ASSERT_EQ(f32.round(value), static_cast<float>(value));
  }
}

TEST(Format, CanonicalResultsDifferInNeitherPaddingNorNaN) {
  std::string clean;
  for (const long double value : {1.0L, -0.0L, static_cast<long double>(NAN)})
    f80.encode(value, clean);
  std::string dirty = clean;
  dirty[12] = 'x';
  dirty[32] = 1;
  dirty[41] = '\xff';
  canonicalise(f80, dirty);
  EXPECT_EQ(dirty, clean);
}

std::vector<long double> drawn(const Format& format, const Values& values) {
  return format.decode_all(make_input(format, values, 1024, 7));
}

TEST(Inputs, DependOnTheSeedAlone) {
  EXPECT_EQ(make_input(f64, wide(1), 99, 1), make_input(f64, wide(1), 99, 1));
  EXPECT_NE(make_input(f64, wide(1), 99, 1), make_input(f64, wide(1), 99, 2));
}

TEST(Inputs, AreTheSameOnEveryHost) {
  StoredDigest digest;
  for (const Format& format : {f32, f64, f80}) {
    for (const Values& values : {uniform(-1, 1), uniform(0.1, 7), wide(1), cancelling(), tiny()})
      digest.add(make_input(format, values, 8192, 7));
  }
  // An x86 host gives this digest, and saved results rely on those values.
  EXPECT_EQ(digest.hex(), "a03b9800017a9ca8");
}

TEST(Inputs, UniformValuesUseTheLastBitEvenNearZero) {
  for (const Format& format : {f16, bf16, f32, f64, f80}) {
    int small = 0;
    int odd = 0;
    for (const long double value : drawn(format, uniform(-1, 1))) {
      ASSERT_TRUE(value >= -1 && value < 1);
      if (std::abs(value) > 0.125) continue;
      ++small;
      odd += std::stoi(format.bits(value).substr(format.bits(value).size() - 1), nullptr, 16) % 2;
    }
    EXPECT_NEAR(odd, small / 2.0, small / 5.0) << format.name;
  }
}

TEST(Inputs, EachDistributionIsWhatItsNameSays) {
  long double sum = 0;
  long double sizes = 0;
  for (const long double value : drawn(f64, cancelling())) {
    sum += value;
    sizes += std::abs(value);
  }
  EXPECT_LT(std::abs(sum), 1e-5 * sizes);

  const auto spread = drawn(f32, wide(1));
  EXPECT_THAT(spread, testing::Contains(testing::Gt(1e35)));
  EXPECT_THAT(drawn(f32, tiny()), testing::Each(testing::Lt(0x1p-123)));

  std::set<std::string> specials;
  for (const long double value : drawn(f32, special())) specials.insert(f32.bits(value));
  EXPECT_THAT(specials, testing::IsSupersetOf({"0x00000000", "0x80000000", "0x7f800000",
                                               "0xff800000", "0x7fc00000", "0x00000001"}));
}

TEST(Format, WritesTheX87FormatOnAnyHost) {
  const std::vector<std::pair<long double, std::string>> samples = {
      {1.0L, "0x3fff8000000000000000"},        {-0.0L, "0x80000000000000000000"},
      {1 / 3.0L, "0x3ffdaaaaaaaaaaaaaaab"},    {0x1p-16445L, "0x00000000000000000001"},
      {0x1p-16382L, "0x00018000000000000000"}, {f80.largest(), "0x7ffeffffffffffffffff"},
      {-HUGE_VALL, "0xffff8000000000000000"}};
  for (const auto& [value, bits] : samples) {
    EXPECT_EQ(f80.bits(value), bits);
    std::string element;
    f80.encode(value, element);
    EXPECT_EQ(f80.decode(element.data()), f80.round(value)) << bits;
  }
  EXPECT_EQ(f80.bits(-NAN), "0x7fffc000000000000000");
}

}  // namespace
}  // namespace fpmatrix::host_ref
