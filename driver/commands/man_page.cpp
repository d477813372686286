#include <fmt/format.h>

#include "driver/commands/manual.hpp"

namespace fpmatrix::commands {
namespace {

std::string roff(std::string_view text) {
  std::string safe = replace_all(std::string(text), "\\", "\\e");
  return replace_all(replace_all(safe, "-", "\\-"), "'", "\\(aq");
}

std::string man_entry(const Option& option) {
  std::string head = option.is_positional()
                         ? ""
                         : fmt::format("\\fB{}\\fR ", roff(replace_all(option.names, ",", ", ")));
  if (option.takes_value()) head += fmt::format("\\fI{}\\fR", roff(option.placeholder));
  std::string text = option.help + ".";
  if (!option.choices.empty()) text += " One of: " + join(option.choices, ", ") + ".";
  if (option.repeats()) text += " May be repeated.";
  return fmt::format(".TP\n{}\n\\&{}\n", trim(head), roff(text));
}

}  // namespace

std::string man_page(const std::vector<Subcommand>& commands) {
  std::string page = R"(.TH FPMATRIX 1 "" "fpmatrix )" FPMATRIX_VERSION R"("
.nh
.ad l
.SH NAME
fpmatrix \- explain why two builds print different floating-point numbers
.SH SYNOPSIS
.B fpmatrix
\fICOMMAND\fR [\fIOPTION\fR...] [\fB\-\-\fR \fIARGUMENT\fR...]
.SH DESCRIPTION
fpmatrix builds code under many compilers and flags, runs every binary, and traces each
difference to the flag, the source line and the instruction behind it.
It compiles and runs the code that it is given, with your rights, and never changes your sources.
The words after \fB\-\-\fR go to your program.
.SH COMMANDS
)";
  for (const Subcommand& command : commands) {
    page += fmt::format(".SS fpmatrix {}\n{}.\n", command.name, roff(command.help));
    for (const Option& option : command.options) page += man_entry(option);
  }
  return page + R"(.SH EXIT STATUS
\fBexplain\fR, \fBcompare\fR and \fBcheck\fR exit 0 for the same, 1 for different and 2 for
trouble. The others exit 0 or 2. An interrupt is 130.
.SH ENVIRONMENT
.TP
.B FPMATRIX_PYTHON
The Python that writes reports.
.TP
.B CUDA_HOME
Where to look for the CUDA Toolkit, after PATH.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual and examples, in \fIshare/doc/fpmatrix\fR under the prefix of the installation.
)";
}

}  // namespace fpmatrix::commands
