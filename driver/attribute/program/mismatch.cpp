#include "driver/attribute/program/mismatch.hpp"

#include <regex>

#include "driver/subject/program/fields.hpp"
#include "support/text.hpp"

namespace fpmatrix::explain {
namespace {

bool nearly_equal(std::string_view one, std::string_view other) {
  return program::is_fractional(one) && program::is_fractional(other) &&
         program::same_number(one, other, 1e-4) && !program::same_number(one, other, 0);
}

bool reports_mismatch(const program::Fields& fields) {
  static const std::regex complaint(R"(mismatch|\bdiff|\berr|\bulp|wrong|fail|disagree|not equal)");
  static const std::regex denial(R"(\bno\b|\bnone\b|\bpass)");
  const std::string text = lower_case(fields.shape.substr(0, 500));
  const auto is_zero = [](std::string_view number) {
    return program::same_number(number, "0", 0.5);
  };
  return std::regex_search(text, complaint) && !std::regex_search(text, denial) &&
         std::none_of(fields.numbers.begin(), fields.numbers.end(), is_zero);
}

}  // namespace

int count_mismatches(std::string_view output) {
  int count = 0;
  program::Fields above;
  for (const std::string_view line : split_lines(output)) {
    const program::Fields fields = program::split_fields(line);
    const auto& numbers = fields.numbers;
    bool near = std::adjacent_find(numbers.begin(), numbers.end(), nearly_equal) != numbers.end();
    // The host's line may be above the device's. Lines of the same shape are rows of a table, and
    // are not compared.
    for (std::size_t i = 0; i < std::min(numbers.size(), above.numbers.size()); ++i) {
      near = near || (fields.shape != above.shape && nearly_equal(numbers[i], above.numbers[i]));
    }
    count += near || reports_mismatch(fields) ? 1 : 0;
    above = fields;
  }
  return count;
}

std::string with_call_rounded(const std::string& line, const std::string& callee, bool is_float) {
  const std::regex call(R"((?:\bstd::|::|\b))" + callee + R"(\s*\()");
  if (!is_float) return std::regex_replace(line, call, "(double)(float)$&");
  const bool suffixed = callee.ends_with('f') && callee != "erf";
  // Adding 0.0 widens the first argument to double, which selects the double overload.
  return std::regex_replace(
      line, call, "(float)" + callee.substr(0, callee.size() - (suffixed ? 1 : 0)) + "(0.0 + ");
}

}  // namespace fpmatrix::explain
