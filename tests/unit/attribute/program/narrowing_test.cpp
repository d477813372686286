#include "driver/attribute/lines/narrowing.hpp"

#include <gmock/gmock.h>

#include "driver/attribute/lines/by_value_exchange.hpp"

namespace fpmatrix::explain {
namespace {

TEST(Narrowing, HalvesTheCandidatesOfTwoCausesAtOnce) {
  const Subset sources{0, 1, 2, 3, 4, 5, 6, 7};
  const auto mixture = [](const Subset& from_a) {
    Mixture mixed{from_a};
    for (const int culprit : {2, 7}) {
      if (!contains(from_a, static_cast<std::size_t>(culprit)))
        mixed.changes.push_back({{.line = culprit}, 1});
    }
    return mixed;
  };
  std::vector<Mixture> mixtures{mixture(sources), mixture({}), mixture({0, 1, 2, 3})};
  EXPECT_EQ(candidates_left(sources, mixtures), sources);
  mixtures.push_back(mixture({0, 1, 4, 5}));
  EXPECT_EQ(candidates_left(sources, mixtures), (Subset{2, 3, 6, 7}));
  mixtures.push_back(mixture({0, 2, 4, 6}));
  EXPECT_EQ(candidates_left(sources, mixtures), (Subset{2, 7}));
}

TEST(Exchange, FollowsAWholeAssignmentOrDeclaration) {
  EXPECT_EQ(with_exchange("  y.noalias() += a * x;  // why", 3),
            "  (void)(y.noalias() += a * x), fpm_exchange(3, y);");
  EXPECT_EQ(with_exchange("const Vector<3> y = a * x;", 0),
            "Vector<3> y = a * x; fpm_exchange(0, y);");
  EXPECT_EQ(with_exchange("return a.dot(b);", 1),
            "return fpm_exchange_detail::Returned{1}, (a.dot(b));");
  for (const char* line : {"return y;", "y = a *", "y == x;", "y = x; z = x;"}) {
    EXPECT_EQ(with_exchange(line, 0), std::nullopt) << line;
  }
}

}  // namespace
}  // namespace fpmatrix::explain
