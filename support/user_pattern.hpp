#pragma once

#include <memory>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace fpmatrix {

/// A regular expression that a user wrote, in ECMAScript syntax. It works on bytes, and on text of
/// any length. Threads may share one.
class UserPattern {
 public:
  /// Throws Error, with the reason, if the pattern is not a valid regular expression.
  explicit UserPattern(const std::string& pattern);

  /// Returns whether some part of the text matches. Throws Error if that takes too many steps.
  [[nodiscard]] bool is_found_in(std::string_view text) const;

 private:
  std::string pattern_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace fpmatrix
