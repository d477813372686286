#include "driver/program/device_code.hpp"

#include <regex>

#include "driver/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/process.hpp"

namespace fpmatrix::program {
namespace {

Strings for_one_target(Strings words) {
  static const std::regex generates(R"((?:-gencode=|--generate-code=)?arch=compute_(\w+),.*)");
  std::string architecture;
  std::erase_if(words, [&](const std::string& word) {
    std::smatch match;
    if (std::regex_match(word, match, generates)) architecture = match[1];
    return !match.empty() || word == "-gencode" || word == "--generate-code";
  });
  if (!architecture.empty()) words.push_back("-arch=sm_" + architecture);
  return words;
}

}  // namespace

build::Step ptx_step(const Build& build, const Source& source) {
  build::Step step{.name = "x.ptx",
                   .command = for_one_target(for_source(build, source).words()),
                   .inputs = {source.path()},
                   .tool_identity = build.compiler.identity,
                   .folder = source.folder};
  append(step.command, {"-MD", "-MF", build::depfile_word, "-MT", build::target_word});
  append(step.command, {"-lineinfo", "-ptx", source.file, "-o", build::output_word});
  return step;
}

build::Step assembling_ptx_step(const Build& build, const fs::path& ptx,
                                const std::string& format) {
  build::Step step{.name = "x." + format,
                   .command = for_one_target(build.words()),
                   .inputs = {ptx},
                   .tool_identity = build.compiler.identity,
                   .bare_names = true};
  if (const auto language = std::find(step.command.begin(), step.command.end(), "-x");
      language != step.command.end()) {
    step.command.erase(language, language + 2);
  }
  append(step.command, {"-lineinfo", "-" + format, ptx, "-o", build::output_word});
  return step;
}

std::string nvcc_plan(const Build& build) {
  static const std::regex temporary_name("tmpxft_[0-9a-f]+");
  const Finished plan = run_process({.words = build.with({"--dryrun", "x.cu"}).words()});
  Digest digest;
  for (const std::string_view line : split_lines(plan.err)) {
    // The other lines are warnings, such as that of an option that is given twice.
    if (!line.starts_with("#$")) continue;
    for (const std::string_view word : split(line, ' ')) {
      if (!word.empty()) digest.add(std::regex_replace(std::string(word), temporary_name, ""));
    }
  }
  return plan.ok() ? digest.hex() : "";
}

}  // namespace fpmatrix::program
