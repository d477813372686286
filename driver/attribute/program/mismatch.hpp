#pragma once

#include <string>
#include <string_view>

namespace fpmatrix::explain {

/// Returns how many lines of a program's output seem to report that two computations disagree. Such
/// a line has a word like "mismatch" and no zero, or two numbers that are close but not equal.
int count_mismatches(std::string_view output);

/// Returns the line with the result of each call to `callee` rounded to float. A call that is in
/// float already is computed in double first. Libraries that differ in their last bits then nearly
/// always agree.
std::string with_call_rounded(const std::string& line, const std::string& callee, bool is_float);

}  // namespace fpmatrix::explain
