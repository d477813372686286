#include "driver/check/program_inputs.hpp"

#include "driver/check/fingerprint.hpp"
#include "driver/program/run_folder.hpp"

namespace fpmatrix::check {
namespace {

void survey_named_files(const program::Program& program, const std::set<fs::path>& not_inputs,
                        Survey& survey) {
  for (const std::string& path : program.data) survey.add_input(program.folder / path, not_inputs);
  Strings names;
  for (const std::string& argument : program.arguments) {
    append(names, {argument, argument.substr(argument.find('=') + 1)});
  }
  for (const program::Source& source : program.sources) {
    const std::string text = read_file(source.path());
    for (const std::string_view line : split_lines(text)) {
      if (trim(line).starts_with('#') && has_text(line, "include")) continue;
      const auto parts = split(line, '"');
      for (std::size_t i = 1; i + 1 < parts.size(); i += 2) {
        if (!parts[i].starts_with('/')) names.emplace_back(parts[i]);
      }
    }
  }
  for (const std::string& name : names) {
    std::error_code no_path;
    if (fs::is_regular_file(program.folder / name, no_path)) {
      survey.add_input(program.folder / name, not_inputs);
    }
  }
}

}  // namespace

void survey_program(const program::Program& program, std::set<fs::path> not_inputs,
                    Survey& survey) {
  for (const program::Source& source : program.sources) {
    survey.add_source(fs::canonical(source.path()));
    survey.claim(source.path().parent_path());
    for (const std::string& flag : source.flags) {
      const bool relative_folder = flag.starts_with("-I") && !flag.starts_with("-I/");
      if (relative_folder) survey.claim(program.folder / flag.substr(2));
    }
  }
  survey.add_fact("arguments", shell_join(survey.portable(program.arguments)));
  if (!program.standard_input.empty()) {
    survey.add_fact("standard input", text_digest(read_file(program.standard_input)));
  }
  for (const std::string& name : program.output_files) {
    not_inputs.insert(fs::weakly_canonical(program.folder / name));
  }
  for (const program::Link& link : program.links) {
    for (const std::string& input : link.texts()) {
      if (input.starts_with('/') && program::is_link_input(input) && !survey.is_scratch(input))
        survey.add_input(input);
    }
  }
  survey_named_files(program, not_inputs, survey);
}

Facts source_flags(const program::Program& program, const Survey& survey) {
  Facts flags;
  for (const program::Source& source : program.sources) {
    flags[survey.name_of(source.path())] = shell_join(survey.portable(source.flags));
  }
  return flags;
}

}  // namespace fpmatrix::check
