#include "driver/check/program_inputs.hpp"

#include "driver/check/fingerprint.hpp"
#include "driver/subject/program/data_files.hpp"

namespace fpmatrix::check {
namespace {

Strings words_of_run(const program::Program& program) {
  Strings words = shell_split(program.run_command);
  append(words, program.arguments);
  return words;
}

/// Returns the folder that contains both the checkout and the sources. Returns an empty path if
/// that is above the checkout and is the root or a top-level folder such as /home.
fs::path common_top(const program::Program& program, const InputScanner& scanner) {
  fs::path top = checkout_top();
  for (const program::Source& source : program.sources) {
    const fs::path file = fs::canonical(source.path());
    while (!scanner.is_scratch(file) && !lies_in(file, top)) top = top.parent_path();
  }
  return top == checkout_top() || top.parent_path().has_relative_path() ? top : fs::path();
}

void scan_named_files(const program::Program& program, const std::set<fs::path>& not_inputs,
                      InputScanner& scanner) {
  for (const std::string& path : program.data) scanner.add_input(program.folder / path, not_inputs);
  Strings names = program::names_in_arguments(program);
  append(names, program::names_in_sources(program));
  for (const std::string& name : names) {
    std::error_code no_path;
    if (fs::is_regular_file(program.folder / name, no_path)) {
      scanner.add_input(program.folder / name, not_inputs);
    }
  }
}

}  // namespace

void scan_program_inputs(const program::Program& program, std::set<fs::path> not_inputs,
                         InputScanner& scanner) {
  const fs::path top = common_top(program, scanner);
  scanner.note_top(top);
  const fs::path& built_in = program.links.back().folder;
  if (scanner.is_scratch(program.folder)) {
    scanner.note_copy(program.folder);
  } else if (scanner.is_scratch(built_in)) {
    scanner.note_build(built_in);
  }
  for (const program::Source& source : program.sources) {
    scanner.add_source(fs::canonical(source.path()));
    scanner.add_user_folder(source.path().parent_path());
    for (std::size_t i = 0; i < source.flags.size(); ++i) {
      if (!source.flags[i].starts_with("-I")) continue;
      const bool apart = source.flags[i] == "-I" && i + 1 < source.flags.size();
      const fs::path folder = apart ? source.flags[i + 1] : source.flags[i].substr(2);
      if (folder.is_relative() || lies_in(folder, top))
        scanner.add_user_folder(source.folder / folder);
    }
  }
  scanner.add_fact("arguments", shell_join(scanner.portable(words_of_run(program))));
  if (!program.standard_input.empty()) {
    scanner.add_fact("standard input", text_digest(read_file(program.standard_input)));
  }
  for (const std::string& name : program.output_files) {
    not_inputs.insert(fs::weakly_canonical(program.folder / name));
  }
  for (const program::Link& link : program.links) {
    for (const std::string& input : link.texts()) {
      if (input.starts_with('/') && program::is_link_input(input) && !scanner.is_scratch(input))
        scanner.add_input(input);
    }
  }
  scan_named_files(program, not_inputs, scanner);
}

}  // namespace fpmatrix::check
