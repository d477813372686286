#include "support/user_pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <cctype>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace fpmatrix {
namespace {

std::string pcre2_message(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

/// Rewrites the parts of a pattern that mean different things in PCRE2 and in ECMAScript.
class PatternTranslator {
 public:
  explicit PatternTranslator(std::string_view pattern) : rest_(pattern) {}

  std::string translate() {
    while (!rest_.empty()) {
      if (contains(std::string_view("*+?{"), rest_[0])) {
        copy_quantifier();
      } else {
        copy_atom();
      }
    }
    return written_;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// In ECMAScript, a letter such as \A or \h stands for itself, and \v is one character.
  void copy_escape() {
    const std::string_view escape = take(2);
    const char letter = escape.back();
    const bool is_plain = std::isalpha(static_cast<unsigned char>(letter)) != 0 &&
                          !contains(std::string_view("bBcdDfnrsStuvwWx"), letter);
    written_ += is_plain ? escape.substr(1) : letter == 'v' ? "\\x0b" : escape;
    written_ += take(letter == 'u' ? 4 : letter == 'x' ? 2 : letter == 'c' ? 1 : 0);
  }

  void copy_class() {
    // In ECMAScript, [] matches nothing and [^] anything.
    if (rest_.starts_with("[]") || rest_.starts_with("[^]")) {
      written_ += take(rest_.find(']') + 1) == "[]" ? "[^\\s\\S]" : "[\\s\\S]";
      return;
    }
    written_ += take(rest_.starts_with("[^") ? 2 : 1);
    // Without the backslash, PCRE2 would reject [:a:] as a POSIX name outside a class.
    if (!rest_.empty() && contains(std::string_view(":.="), rest_[0])) written_ += '\\';
    while (!rest_.empty() && rest_[0] != ']') {
      const std::size_t name_end =
          rest_.starts_with("[:") ? rest_.find(":]", 2) : std::string::npos;
      if (rest_[0] == '\\') {
        copy_escape();
      } else if (name_end == 3 && contains(std::string_view("dsw"), rest_[2])) {
        (written_ += '\\') += take(5)[2];
      } else {
        written_ += take(name_end == std::string::npos ? 1 : name_end + 2);
      }
    }
    written_ += take(1);
  }

  void copy_atom() {
    atom_start_ = written_.size();
    is_quantified_ = false;
    if (rest_[0] == '\\') {
      copy_escape();
    } else if (rest_[0] == '[') {
      copy_class();
    } else if (rest_[0] == '(') {
      group_starts_.push_back(atom_start_);
      written_ += take(rest_.starts_with("(?") ? 3 : 1);
    } else {
      if (rest_[0] == ')' && !group_starts_.empty()) {
        atom_start_ = group_starts_.back();
        group_starts_.pop_back();
      }
      written_ += take(1);
    }
  }

  /// A second quantifier, as in "C++", repeats the first. PCRE2 would make the first possessive.
  void copy_quantifier() {
    if (is_quantified_) written_.insert(atom_start_, "(?:").push_back(')');
    is_quantified_ = true;
    written_ += take(rest_[0] == '{' ? std::min(rest_.find('}'), rest_.size()) + 1 : 1);
    if (rest_.starts_with('?')) written_ += take(1);
  }

  std::string_view rest_;
  std::string written_;
  std::size_t atom_start_ = 0;
  bool is_quantified_ = false;
  std::vector<std::size_t> group_starts_;
};

}  // namespace

UserPattern::UserPattern(const std::string& pattern) : pattern_(pattern) {
  // With this newline convention, "." matches neither \r nor \n.
  const std::string text = "(*ANYCRLF)" + PatternTranslator(pattern).translate();
  constexpr std::uint32_t as_ecmascript = PCRE2_ALT_BSUX | PCRE2_DOLLAR_ENDONLY;
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), as_ecmascript,
                            &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) throw Error("'{}' is no regular expression: {}", pattern, pcre2_message(error));
}

bool UserPattern::is_found_in(std::string_view text) const {
  thread_local const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const int found =
      pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()),
                  text.size(), 0, 0, match.get(), nullptr);
  if (found >= PCRE2_ERROR_NOMATCH) return found >= 0;
  throw Error("'{}' is too slow on a line of {} bytes ({}); use a simpler pattern", pattern_,
              text.size(), pcre2_message(found));
}

}  // namespace fpmatrix
