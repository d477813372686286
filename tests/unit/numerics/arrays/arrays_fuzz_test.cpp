#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "driver/numerics/compare/comparison.hpp"
#include "tests/unit/mutation.hpp"

namespace fpmatrix::compare {
namespace {

using namespace std::string_literals;

const Strings tables = {"energy = 1.2345678901\n# step 7\n1.5 2.5\n3.5 4.5\n# sum 12\n",
                        "n,v1,v2\nrow1,1.5,9007199254740993\nrow2,2.5,18446744073709551615\n",
                        ",0,1,2\n0,1.5,-0.25,3.0\n1,4.0,1250.0,-0.125\n",
                        "a;b\r\n1,5;-0,25\r\n4;1250\r\n",
                        "x1 = array([[[1.5, 2.], [3., 4.]],\n [[5., 6.], [7., 8.]]]) 42\n",
                        "1e+03 *\nColumn 1\n1.5\n1.000000000000000001\nColumn 2\n3\n7\n",
                        " (1.5,2.25) (-0.25,1.5D+01)\n 1.5 + 2.5im 3-4j\n",
                        "1.#INF 0x1.8000000000000001p+1\n-1.#IND 0.12345678901234567890123\n"};

const Strings table_syntax = {"\n",
                              "\r",
                              " ",
                              "\t",
                              ",",
                              ";",
                              "\"",
                              "[",
                              "]",
                              "(",
                              ")",
                              "#",
                              ".",
                              "-",
                              "+",
                              "e",
                              "j",
                              "0",
                              " *\n",
                              "nan",
                              "nan(",
                              "1.#QNAN",
                              "e-400",
                              "e308",
                              "p-9999",
                              "99999999999999999999",
                              "Column 2\n",
                              "dtype=",
                              "\xef\xbb\xbf",
                              "2024-03-01 10:11:12"};

std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                     bool by_columns = false) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                  by_columns ? "True" : "False", shape);
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

class ArrayFuzz : public testing::Test {
 protected:
  /// Compares two contents and renders both reports. Returns nothing if the files are refused.
  std::optional<std::string> agreement(const std::string& a, const std::string& b,
                                       CompareRequest request = {}) {
    request.files = {scratch_.path() / "a", scratch_.path() / "b"};
    write_file(request.files[0], a);
    write_file(request.files[1], b);
    return unless_refused([&] {
      const ArrayComparison comparison = compare_files(request);
      EXPECT_EQ(has_text(to_text(comparison, {}), "\ndifferent: "), comparison.differs());
      return to_json(comparison).at("agreement").get<std::string>();
    });
  }

  ScratchFolder scratch_;
};

TEST_F(ArrayFuzz, TextIsRefusedOrEqualsItself) {
  int read = 0;
  Mutator mutator(tables, table_syntax);
  mutator.run(400, [&](const std::string& text) {
    const auto found = agreement(text, text, {.shape = mutator.below(4) == 0 ? "2x2" : ""});
    EXPECT_NE(found, "different");
    read += found.has_value();
  });
  EXPECT_GT(read, 40);
}

TEST_F(ArrayFuzz, TheOrderOfTheFilesDoesNotMatter) {
  Mutator mutator(tables, table_syntax);
  mutator.run(150, [&](const std::string& text) {
    std::string other = text;
    mutator.change_digit(other);
    EXPECT_EQ(agreement(text, other), agreement(other, text)) << other;
  });
}

TEST_F(ArrayFuzz, AChangedDigitIsNeverEqual) {
  Mutator mutator(tables, table_syntax);
  for (const std::string& text : tables) {
    ASSERT_NE(agreement(text, text).value_or("different"), "different") << text;
    for (int trial = 0; trial < 40; ++trial) {
      std::string other = text;
      mutator.change_digit(other);
      EXPECT_EQ(agreement(text, other).value_or("different"), "different") << other;
    }
  }
}

TEST_F(ArrayFuzz, EveryFullPrintOfADoubleIsThatDouble) {
  std::mt19937_64 random(1);
  std::string bytes;
  Strings prints(5);
  for (int k = 0; k < 100; ++k) {
    // Powers of two are where the shortest text is not always the nearest.
    const double value = k < 50 ? std::ldexp(1.0, -k) : std::bit_cast<double>(random() >> 2);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    prints[0] += fmt::format("{}\n", value);
    prints[1] += fmt::format("{:.17g}\n", value);
    prints[2] += fmt::format("{:.18e}\n", value);
    prints[3] += fmt::format("{:.40e}\n", value);
    prints[4] += fmt::format("{:a}\n", value);
  }
  prints.push_back(npy_file("<f8", "100,", bytes));
  for (std::size_t a = 0; a < prints.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b)
      EXPECT_EQ(agreement(prints[a], prints[b]), "identical") << a << " " << b;
  }
}

TEST_F(ArrayFuzz, BinaryIsRefusedOrEqualsItself) {
  const std::string data =
      "\1\2\3\4\5\6\7\x7f\xff\xfe\xfd\xfc\xfb\xfa\xf9\xf8"s + std::string(16, '\x11');
  Mutator mutator({npy_file("<f8", "2, 2", data), npy_file(">i8", "4,", data),
                   npy_file("<c8", "4,", data), npy_file("<f4", "2, 2, 2", data, true),
                   npy_file("|u1", "4, 8", data), data, "\x20\0\0\0"s + data + "\x20\0\0\0"s},
                  {"'", ",", "(", ")", ":", "0", "1,", "4294967296,", "c16", "True", "CDF\1", "\0"s,
                   "\xff\xff\xff\xff"});
  const Strings types = {"f32", "f64", "c64", "i64", "u32"};
  int read = 0;
  mutator.run(600, [&](const std::string& bytes) {
    const auto found = agreement(bytes, bytes, {.types = types[mutator.below(types.size())]});
    EXPECT_NE(found, "different");
    read += found.has_value();
  });
  EXPECT_GT(read, 20);
}

TEST_F(ArrayFuzz, AChangedBitOfAnIntegerIsNeverEqual) {
  std::mt19937_64 random(1);
  const auto file = [](std::uint64_t bits, const char* type) {
    return npy_file(type, "1,", std::string(reinterpret_cast<const char*>(&bits), sizeof bits));
  };
  for (int bit = 0; bit < 64; ++bit) {
    const std::uint64_t bits = random();
    const std::uint64_t other = bits ^ 1ULL << bit;
    EXPECT_EQ(agreement(file(bits, "<u8"), std::to_string(bits)), "identical") << bits;
    EXPECT_EQ(agreement(file(bits, "<u8"), std::to_string(other)), "different") << bits;
    EXPECT_EQ(agreement(file(bits, "<i8"), file(other, "<i8")), "different") << bits;
  }
}

}  // namespace
}  // namespace fpmatrix::compare
