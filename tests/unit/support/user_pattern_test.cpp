#include "support/user_pattern.hpp"

#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/stored_digest.hpp"
#include "support/text.hpp"

namespace fpmatrix {
namespace {

// The first release matched patterns with std::regex, and its baselines store them.
TEST(UserPattern, MeansWhatItDoesToStdRegex) {
  const Strings pieces = {
      "a",    "b",    "A",   "h",   "1",     " ",           ".",       "^",     "$",       "|",
      "(",    ")",    "(?:", "(?=", "(?!",   "*",           "+",       "?",     "{2}",     "{1,2}",
      "[ab]", "[^a]", "[]",  "[^]", "[:a:]", "[[:digit:]]", "[[:w:]]", "[\\h]", "\\d",     "\\s",
      "\\w",  "\\b",  "\\B", "\\A", "\\h",   "\\v",         "\\.",     "\\x61", "\\u0061", "\\1"};
  const std::string letters = "aabAh1 .:\r\v\t\xe9";
  std::mt19937 random(1);
  int compared = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::string pattern;
    for (unsigned count = 1 + random() % 5; count > 0; --count)
      pattern += pieces[random() % pieces.size()];
    std::regex released;
    try {
      released = pattern;
    } catch (const std::regex_error&) {
      continue;
    }
    const UserPattern ours(pattern);
    for (int sample = 0; sample < 12; ++sample, ++compared) {
      std::string text;
      for (unsigned count = random() % 6; count > 0; --count)
        text += letters[random() % letters.size()];
      ASSERT_EQ(ours.is_found_in(text), std::regex_search(text, released))
          << pattern << " on '" << text << "'";
    }
  }
  EXPECT_GT(compared, 20'000);
}

TEST(UserPattern, ReadsLinesOfAnyLength) {
  const std::string line = std::string(200'000, 'x') + " seconds";
  EXPECT_TRUE(UserPattern("^(x|y)* seconds$").is_found_in(line));
  EXPECT_FALSE(UserPattern("minutes").is_found_in(line));
}

TEST(UserPattern, RefusesFaultyAndEndlessPatterns) {
  EXPECT_THROW(UserPattern("("), Error);
  EXPECT_THROW(static_cast<void>(UserPattern("^(a|aa)+$").is_found_in(std::string(200, 'a') + "!")),
               Error);
}

TEST(Digest, KeepsTextsApart) {
  EXPECT_EQ(Digest().add("ab").hex().size(), 32U);
  EXPECT_NE(Digest().add("ab").add("c").hex(), Digest().add("a").add("bc").hex());
  EXPECT_NE(Digest().add(Strings{"a"}).add(Strings{}).hex(),
            Digest().add(Strings{}).add(Strings{"a"}).hex());
}

TEST(StoredDigest, IsThatOfTheFirstRelease) {
  EXPECT_EQ(StoredDigest().add("fpmatrix").add(Strings{"a", "b"}).hex(), "697da6394bbf37bd");
}

}  // namespace
}  // namespace fpmatrix
