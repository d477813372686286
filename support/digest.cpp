#include "support/digest.hpp"

#include <xxhash.h>

namespace fpmatrix {

void Digest::chain(std::uint64_t first, std::uint64_t second) {
  const std::array words{state_[0], state_[1], first, second};
  const XXH128_hash_t next = XXH3_128bits(words.data(), sizeof words);
  state_ = {next.low64, next.high64};
}

Digest& Digest::add(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  chain(hash.low64, hash.high64);
  return *this;
}

Digest& Digest::add(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) add(text);
  chain(texts.size(), 0);
  return *this;
}

}  // namespace fpmatrix
