#include "driver/cli/program_options.hpp"

#include <fmt/format.h>

namespace fpmatrix::cli {

std::vector<Option> ProgramOptions::options() {
  return {
      {"-I", &include_folders, "Look for headers here", "DIR"},
      {"-D", &defines, "Define a macro", "NAME[=VALUE]"},
      {"-L", &library_folders, "Look for libraries here", "DIR"},
      {"-l", &libraries, "Link with a library", "NAME"},
      {"--stdin", &standard_input, "The program's standard input; - is ours", "FILE"},
      {"--data", &data, "A file or folder that the program reads, if runs do not find it", "PATH"},
      {"--output-file", &output_files, "A file that the program writes, to compare too", "FILE"},
      {"--ignore", &leniency.ignore, "Leave out the lines of output that match", "REGEX"},
      {"--tolerance", &leniency.tolerance, "Numbers this close, relatively, are the same", "X"},
      {"--launcher", &launcher, "Put this before each run, as in 'srun -n1'", "COMMAND"},
      {"--compiler-launcher", &compiler_launcher, "Put this before each compilation, as in ccache",
       "COMMAND"},
      {"--timeout",
       &timeout,
       "For one run; by default 10 for a kernel, and fitted to a program",
       "SECONDS",
       {},
       false,
       0.01}};
}

Strings ProgramOptions::words() const {
  Strings typed;
  ProgramOptions copy = *this;
  for (const Option& option : copy.options()) {
    if (Strings* const* values = std::get_if<Strings*>(&option.value)) {
      for (const std::string& value : **values) append(typed, {option.names, value});
    }
  }
  if (!standard_input.empty()) append(typed, {"--stdin", standard_input});
  if (leniency.tolerance > 0) append(typed, {"--tolerance", fmt::to_string(leniency.tolerance)});
  return typed;
}

program::Program ProgramOptions::program(const Strings& inputs, const Context& context) const {
  program::Program result{.folder = fs::current_path(),
                          .arguments = context.program_arguments,
                          .launcher = shell_split(launcher),
                          .compiler_launcher = shell_split(compiler_launcher),
                          .standard_input = standard_input == "-" ? "/dev/stdin" : standard_input,
                          .data = data,
                          .output_files = output_files,
                          .timeout_seconds = timeout};
  const auto add = [](Strings& flags, const std::string& flag, const Strings& values) {
    for (const std::string& value : values) flags.push_back(flag + value);
  };
  add(result.compile_flags, "-I", include_folders);
  add(result.compile_flags, "-D", defines);
  add(result.link_inputs, "-L", library_folders);
  add(result.link_inputs, "-l", libraries);
  program::add_inputs(result, inputs);
  program::ignore_patterns(leniency);
  return result;
}

}  // namespace fpmatrix::cli
