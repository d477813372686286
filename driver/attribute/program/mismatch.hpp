#pragma once

#include <string>
#include <string_view>

namespace fpmatrix::explain {

/// How many lines of a program's output seem to report that two computations disagree: by a word
/// such as "mismatch" with no zero beside it, or by two numbers that are close and not equal.
int count_mismatches(std::string_view output);

/// The line with the result of each call to `callee` rounded to float, or if it is float already,
/// computed in double first. Libraries that differ in their last bits then nearly always agree.
std::string with_call_levelled(const std::string& line, const std::string& callee, bool is_float);

}  // namespace fpmatrix::explain
