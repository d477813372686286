#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fpmatrix {

/// The 64-bit FNV-1a digest that released formats hold: in results, baselines and saved studies,
/// and in the names of their files. It must never change. Caches use Digest.
class StoredDigest {
 public:
  StoredDigest& add(std::string_view text) { return add_piece(text).end_pieces(text.size()); }
  /// These two add one text a piece at a time.
  StoredDigest& add_piece(std::string_view piece) {
    for (const char byte : piece) mix(static_cast<unsigned char>(byte));
    return *this;
  }
  StoredDigest& end_pieces(std::size_t total_size) {
    mix(total_size);
    return *this;
  }
  StoredDigest& add(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) add(text);
    mix(texts.size());
    return *this;
  }
  [[nodiscard]] std::uint64_t value() const { return state_; }
  [[nodiscard]] std::string hex() const { return fmt::format("{:016x}", state_); }

 private:
  void mix(std::uint64_t word) { state_ = (state_ ^ word) * 0x100000001b3; }
  std::uint64_t state_ = 0xcbf29ce484222325;
};

}  // namespace fpmatrix
