#pragma once

#include "driver/attribute/program/explanation.hpp"

// The phrases that the answer, its progress and `check` have in common.
namespace fpmatrix::explain {

/// "stdout:12", or only the stream's name for a change that is on no line.
std::string where(const program::OutputDifference& difference);
/// A program's output must not steer the terminal. It is cut to `longest` bytes.
std::string printable(std::string_view text, std::size_t longest = 160);
/// "a, b, and 3 more".
std::string first_of(const Strings& names, std::size_t most);
/// Likewise, with at least one name.
std::string as_many_as_fit(const Strings& names, std::size_t width);
/// The line of a tool's log that tells most.
std::string first_error(std::string_view log);

/// "12 outputs differ, the worst by a relative 3.1e-04 at stdout:7".
std::string differences_sentence(const Outputs& differences);
/// "add X to B and take Y off B".
std::string edit_sentence(char side, const Strings& added, const Strings& dropped);
std::string fix_sentence(const Fix& fix);

}  // namespace fpmatrix::explain
