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
/// Returns words such as NAME='a value', as a shell takes them.
std::string assignment_text(const std::string& name, const std::string& value);
/// Returns a phrase such as "give B OMP_NUM_THREADS=1".
std::string settings_sentence(char side, const RunSettings& settings);
/// Returns a side as the user named it: its variables, and its build or its command.
std::string side_text(const program::Build& build, const program::Launch& launch);
/// Returns a sentence such as "exp(0.5) is 1.64 in A and 1.65 in B; A's is correctly rounded".
std::string call_sentence(const LibraryCall& call);
std::string fix_sentence(const Fix& fix);

}  // namespace fpmatrix::explain
