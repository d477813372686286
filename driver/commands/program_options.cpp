#include "driver/commands/program_options.hpp"

#include "driver/subject/program/drivers.hpp"
#include "support/error.hpp"

#include <fmt/format.h>

namespace fpmatrix::commands {

namespace {

Strings spelled(const std::string& option, const std::string& value) {
  const bool looks_like_option =
      value.size() > 1 && value.starts_with('-') && option.starts_with("--");
  return looks_like_option ? Strings{option + "=" + value} : Strings{option, value};
}

Strings each_after(const std::string& flag, Strings values) {
  for (std::string& value : values) value.insert(0, flag);
  return values;
}

void set_dialect(program::Program& program, const std::string& dialect) {
  const std::string flag = "-std=" + dialect;
  bool is_used = false;
  for (program::Source& source : program.sources) {
    if (program::is_other_dialect(flag, source.language)) continue;
    is_used = true;
    // nvcc knows no GNU dialects.
    source.flags.push_back(
        source.language == program::Language::cuda ? replace_all(flag, "gnu", "c") : flag);
  }
  if (!is_used) throw Error("--std {} is not a standard of any source's language", dialect);
}

}  // namespace

Option budget_option(double& seconds) {
  return {"--budget", &seconds, "Stop searching after this long, and give what is proved",
          "SECONDS",  {},       false,
          0.001};
}

std::vector<Option> ProgramOptions::options() {
  return {
      {"--target", &project.target, "The executable, if the project makes several", "NAME"},
      {"--cmake-option", &project.cmake_options,
       "For configuring a CMake project, as in --cmake-option=-DX=ON", "OPTION"},
      {"--link", &project.link_commands,
       "What links a compile_commands.json's objects; libraries first", "COMMAND"},
      {"--build", &project.build_command,
       "Builds the project in the current folder with $CC, $CXX and $FC", "COMMAND"},
      {"--run", &project.run_command, "Runs what --build makes, as in './app input.dat'",
       "COMMAND"},
      {"-I", &include_folders, "Look for headers here", "DIR"},
      {"-D", &defines, "Define a macro", "NAME[=VALUE]"},
      {"--std", &dialects, "The standard for the sources of its language, as in c++20 or c11",
       "NAME"},
      {"-L", &library_folders, "Look for libraries here", "DIR"},
      {"-l", &libraries, "Link with a library", "NAME"},
      {"--stdin", &standard_input, "The program's standard input; - is ours", "FILE"},
      {"--data", &data, "A file or folder that the program reads, if runs do not find it", "PATH"},
      {"--output-file", &output_files, "A file that the program writes, to compare too", "FILE"},
      {"--ignore", &comparison_options.ignore, "Leave out the lines of output that match", "REGEX"},
      {"--tolerance", &comparison_options.tolerance, "Numbers this close, relatively, are the same",
       "X"},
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
      for (const std::string& value : **values) append(typed, spelled(option.names, value));
    }
    std::string* const* text = std::get_if<std::string*>(&option.value);
    const bool launches = option.names.ends_with("launcher");
    if (text != nullptr && !(*text)->empty() && !launches)
      append(typed, spelled(option.names, **text));
  }

  if (comparison_options.tolerance > 0)
    append(typed, {"--tolerance", fmt::to_string(comparison_options.tolerance)});
  return typed;
}

bool ProgramOptions::names_project(const Strings& inputs) const {
  project::ProjectRequest request = project;
  request.inputs = inputs;
  return project::names_project(request);
}

Strings ProgramOptions::compile_flags() const {
  Strings flags = each_after("-I", include_folders);
  append(flags, each_after("-D", defines));
  return flags;
}

Strings ProgramOptions::link_flags() const {
  Strings flags = each_after("-L", library_folders);
  append(flags, each_after("-l", libraries));
  return flags;
}

program::Program ProgramOptions::program_without_sources(const Context& context,
                                                         const fs::path& results) const {
  program::ignore_patterns(comparison_options);
  program::Program result{
      .folder = fs::current_path(),
      .arguments = context.program_arguments,
      .launcher = shell_split(launcher),
      .compiler_launcher = shell_split(compiler_launcher),
      .standard_input = standard_input == "-" ? "/dev/stdin" : standard_input,
      .data = data,
      .not_data = results.empty() ? results : fs::weakly_canonical(fs::absolute(results)),
      .output_files = output_files,
      .timeout_seconds = timeout};
  program::require_data(result);
  return result;
}

program::Program ProgramOptions::program(const Strings& inputs, const Context& context,
                                         const fs::path& scratch, const fs::path& results) const {
  program::Program result = program_without_sources(context, results);
  if (!names_project(inputs)) {
    program::add_loose_files(result, inputs, compile_flags(), link_flags());
    for (const std::string& dialect : dialects) set_dialect(result, dialect);
    return result;
  }
  Strings flags = compile_flags();
  append(flags, link_flags());
  append(flags, each_after("--std ", dialects));
  if (!flags.empty()) {
    throw Error(
        "{} is for loose source files: a project brings its own flags, and --cmake-option sets a "
        "CMake variable",
        flags.front());
  }
  project::ProjectRequest request = project;
  request.inputs = inputs;
  request.jobs = context.jobs;
  project::read_project(request, scratch / "project", result);
  return result;
}

}  // namespace fpmatrix::commands
