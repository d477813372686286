#pragma once

#include "driver/attribute/program/explanation.hpp"

// The phrases that the answer, the progress display and `check` share.
namespace fpmatrix::explain {

/// Returns a location such as "stdout:12", or only the stream's name if the change is on no line.
std::string where(const program::OutputDifference& difference);
/// Returns the text cut to `longest` bytes, with control characters replaced so that a program's
/// output cannot control the terminal.
std::string printable(std::string_view text, std::size_t longest = 160);
/// Joins the first `most` names, as in "a, b, and 3 more".
std::string first_of(const Strings& names, std::size_t most);
/// Works like first_of, with as many names as fit in `width`, and at least one.
std::string as_many_as_fit(const Strings& names, std::size_t width);
/// Returns the first line of a tool's log that reports an error, or else its first line.
std::string first_error(std::string_view log);

/// Returns a sentence such as "12 outputs differ, the worst number by a relative 3.1e-04 at
/// stdout:7".
std::string differences_sentence(const Outputs& differences);
/// Returns a phrase such as "add X to B and take Y off B".
std::string edit_sentence(char side, const Strings& added, const Strings& dropped);
std::string fix_sentence(const Fix& fix);

}  // namespace fpmatrix::explain
