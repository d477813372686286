#include "driver/subject/program/device_code.hpp"

#include <regex>

#include "driver/subject/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/process.hpp"

namespace fpmatrix::program {

Strings for_one_target(Strings words, int gpu) {
  static const std::regex generates(R"((?:-gencode=|--generate-code=)?arch=compute_(\w+),.*)");
  static const std::regex every("(-arch|--gpu-architecture)=all(-major)?");
  std::string chosen;
  const auto fit = [&](const std::string& architecture) {
    const int number = std::atoi(architecture.c_str());
    return number <= gpu ? number : 0;
  };
  std::erase_if(words, [&](const std::string& word) {
    if (std::regex_match(word, every)) {
      if (gpu > 0) chosen = std::to_string(gpu);
      return true;
    }
    std::smatch match;
    if (std::regex_match(word, match, generates) && fit(match[1]) >= fit(chosen)) chosen = match[1];
    return !match.empty() || word == "-gencode" || word == "--generate-code";
  });
  if (!chosen.empty()) words.push_back("-arch=sm_" + chosen);
  // -arch=sm_90a stands for two targets, one with the suffix and one without.
  static const std::regex suffixed(R"(^-arch=sm_(\d+[af])$)");
  for (std::string& word : words) {
    word = std::regex_replace(word, suffixed, "-gencode=arch=compute_$1,code=sm_$1");
  }
  return words;
}

build::Step ptx_step(const Build& build, const Source& source, int gpu) {
  build::Step step{.name = "x.ptx",
                   .command = for_one_target(for_source(build, source).words(), gpu),
                   .inputs = {source.path()},
                   .tool_identity = build.compiler.identity,
                   .folder = source.folder};
  append(step.command, {"-MD", "-MF", build::depfile_word, "-MT", build::target_word});
  append(step.command, for_source(build, source).compiler.traits().flags.to_ptx);
  append(step.command, {source.file, "-o", build::output_word});
  return with_variables(step, build.variables);
}

build::Step assembling_ptx_step(const Build& build, const fs::path& ptx, const std::string& format,
                                int gpu) {
  // clang has no command for this, and needs the toolkit anyway.
  if (!build.compiler.is_cuda()) {
    const Build nvcc{toolchain::identify_compiler(toolchain::default_program(Language::cuda)),
                     {fmt::format("-arch=sm_{}", gpu)}};
    return assembling_ptx_step(nvcc, ptx, format, gpu);
  }
  build::Step step{.name = "x." + format,
                   .command = for_one_target(build.words(), gpu),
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

}  // namespace fpmatrix::program
