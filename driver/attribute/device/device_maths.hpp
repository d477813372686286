#pragma once

#include <string>

namespace fpmatrix::explain {

/// Returns the line with the result of each call to `callee` rounded to float. A call that is in
/// float already is computed in double first. Libraries that differ in their last bits then nearly
/// always agree.
std::string with_call_rounded(const std::string& line, const std::string& callee, bool is_float);

}  // namespace fpmatrix::explain
