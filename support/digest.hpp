#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fpmatrix {

/// A 128-bit XXH3 digest of a sequence of texts, for the keys of caches. Anything that a released
/// format stores uses StoredDigest.
class Digest {
 public:
  Digest& add(std::string_view text);
  Digest& add(const std::vector<std::string>& texts);

  /// Returns half of the digest, for tables in memory.
  [[nodiscard]] std::uint64_t value() const { return state_[0]; }
  [[nodiscard]] std::string hex() const {
    return fmt::format("{:016x}{:016x}", state_[1], state_[0]);
  }

 private:
  /// Replaces the state by the digest of itself and these two words.
  void chain(std::uint64_t first, std::uint64_t second);

  std::array<std::uint64_t, 2> state_{};
};

}  // namespace fpmatrix
