#include "driver/commands/study_options.hpp"

#include <regex>

#include "driver/study/saved_study.hpp"
#include "driver/subject/kernel/kernel.hpp"
#include "support/error.hpp"

namespace fpmatrix::commands {
namespace {

/// These options say where and how to run, not what to study. A resumed study does not inherit
/// them.
const Strings options_of_one_run = {"-o,--output",  "--resume",    "--shard",
                                    "--build-only", "--launcher",  "--compiler-launcher",
                                    "--list",       "--no-report", "--no-explain",
                                    "--time",       "--budget"};

Json value_of(const Option& option) {
  return std::visit([](const auto* value) { return Json(*value); }, option.value);
}

/// Returns the values of the options that differ from their defaults, by name.
Json given_options(StudyOptions& options) {
  StudyOptions plain;
  const std::vector<Option> defaults = plain.options();
  Json given = Json::object();
  for (std::size_t k = 0; const Option& option : options.options()) {
    if (value_of(option) != value_of(defaults[k++])) given[option.names] = value_of(option);
  }
  return given;
}

Strings typed_words(const Json& given, const Strings& arguments) {
  Strings words = {"fpmatrix", "study"};
  for (const auto& option : given.items()) {
    if (option.key() == "-o,--output" || option.key() == "--shard") continue;
    for (const Json& value : option.value()) {
      const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
      if (option.key().starts_with('-')) words.push_back(option.key());
      if (option.key().starts_with("--") && text.starts_with('-')) {
        words.back() += "=" + text;
      } else if (!value.is_boolean()) {
        words.push_back(text);
      }
    }
  }
  if (!arguments.empty()) words.emplace_back("--");
  append(words, arguments);
  return words;
}

study::Shard parse_shard(const std::string& text) {
  std::smatch numbers;
  if (std::regex_match(text, numbers, std::regex(R"(\s*(\d{1,6})\s*/\s*(\d{1,6})\s*)"))) {
    const study::Shard shard{std::stoi(numbers[1]), std::stoi(numbers[2])};
    if (shard.index >= 1 && shard.index <= shard.count) return shard;
  }
  throw Error("--shard: '{}' is not K/N with K from 1 to N", text);
}

int parse_gpu(const std::string& text) {
  std::smatch number;
  if (std::regex_match(text, number,
                       std::regex(R"((?:sm_?)?([1-9]\d?)\.?(\d))", std::regex::icase))) {
    return std::stoi(number.str(1) + number.str(2));
  }
  throw Error("--gpu: '{}' is not an architecture, such as sm_90", text);
}

}  // namespace

std::vector<Option> StudyOptions::options() {
  std::vector<Option> all = {
      {"input", &request.inputs,
       "Kernel files, sources, a CMake folder or a compile_commands.json; else the built-in "
       "kernels",
       "INPUT"},
      {"--kernel", &request.kernels, "A built-in kernel to study", "NAME"},
      {"--matrix", &request.matrix,
       "default, quick, large, full, compilers, libraries, aarch64, or a matrix file", "NAME|FILE"},
      {"--compiler", &request.compilers, "Keep to this family, version, program or CBLAS",
       "NAME|PATH"},
      {"--axis", &request.axes, "Keep the variants with one of these values", "AXIS=VALUE[,VALUE]"},
      {"--variant", &request.variants, "Run this variant in place of a matrix", "ID"},
      {"--precision", &request.precisions, "f32, f64, f80, f32-acc64, f16 or bf16", "NAME"},
      {"--size", &request.size, "Scales each kernel's data", "N", {}, false, 1},
      {"--seed", &request.seed, "Of the kernels' inputs", "N"},
      {"--distribution", &request.distribution, "Replaces the kernels' own inputs", "NAME",
       kernel::distribution_names()},

      {"-o,--output", &output, "Where results and reports go; else fpmatrix-results", "DIR"},
      {"--list", &list, "Print the plan, and build nothing"},
      {"--no-report", &no_report, "Write results.json alone"},
      {"--no-explain", &request.groups_only, "Group a program's results, and look for no causes"},
      {"--time", &request.times, "Time a program's variants, and say which flags to ship"},
      budget_option(request.budget_seconds),
      {"--build-only", &build_only, "Build into a folder that can be moved, and run nothing"},
      {"--resume", &resume, "Go on with the study that was built in this folder", "DIR"},
      {"--gpu", &gpu, "Build CUDA variants for this GPU, as in sm_90", "ARCH"},
      {"--shard", &shard, "Take the Kth of N parts of the matrix, for `report` to merge", "K/N"}};
  append(all, program.options());
  return all;
}

void StudyOptions::restore_from(study::Gathered saved, Context& context) {
  request.command = saved.saved.at("command");
  const double timeout = program.timeout;
  for (const Option& option : options()) {
    const auto given = request.command.at("study").find(option.names);
    if (given == request.command["study"].end()) continue;
    std::visit([&](auto* value) { given->get_to(*value); }, option.value);
  }
  if (timeout > 0) program.timeout = timeout;
  context.program_arguments = request.command.at("arguments");
  request.shard = {saved.saved.at("shard").at(0), saved.saved["shard"].at(1)};
  request.saved = std::move(saved.saved);
  request.saved_in = std::move(saved.places);
}

void StudyOptions::complete_request(Context& context) {
  const Json given = given_options(*this);
  Json studied = given;
  for (const std::string& name : options_of_one_run) studied.erase(name);
  request.output = !output.empty() ? output : !resume.empty() ? resume : request.output;
  const Json typed = {{"folder", fs::current_path()},
                      {"words", typed_words(given, context.program_arguments)},
                      {"output", request.output}};
  if (resume.empty()) {
    request.command = {{"folder", fs::current_path()},
                       {"study", studied},
                       {"arguments", context.program_arguments}};
  } else {
    studied.erase("--timeout");
    if (!studied.empty() || !context.program_arguments.empty()) {
      throw Error("--resume goes on with the study as it was built, so it takes no {}",
                  studied.empty() ? "arguments" : studied.begin().key());
    }
    restore_from({{resume}, study::load_saved_study(resume)}, context);
  }
  request.command["typed"] = typed;
  if (!shard.empty()) {
    const study::Shard built = std::exchange(request.shard, parse_shard(shard));
    if (built.count > 0 &&
        (built.count != request.shard.count || built.index != request.shard.index)) {
      throw Error("{} holds shard {}/{} alone", resume, built.index, built.count);
    }
    if (built.count == 0 && !resume.empty() && output.empty()) {
      throw Error("--shard with --resume needs -o: each shard has a folder of its own");
    }
  }
  request.deadline = Deadline::after(request.budget_seconds);
  if (request.times && (build_only || request.shard.count > 0)) {
    throw Error(
        "--time compares variants on one machine, so it goes with neither --shard nor "
        "--build-only");
  }
  if (!gpu.empty()) request.target_sm = parse_gpu(gpu);
  if (build_only) request.stage = study::Stage::build_only;
  request.launcher = shell_split(program.launcher);
  request.compiler_launcher = shell_split(program.compiler_launcher);
  if (!request.compiler_launcher.empty() && !find_program(request.compiler_launcher.front())) {
    throw Error("--compiler-launcher: {} was not found", request.compiler_launcher.front());
  }
}

}  // namespace fpmatrix::commands
