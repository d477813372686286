#include <fmt/format.h>

#include <memory>

#include "driver/attribute/program/wording.hpp"
#include "driver/commands/commands.hpp"
#include "driver/commands/requirements.hpp"
#include "driver/study/kernel/input_study.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace fpmatrix::commands {
namespace {

using inputs::Distance;

struct FindInputOptions {
  std::string kernel;
  std::string a;
  std::string b;
  std::string precision = "f64";
  int size = 256;
  int seed = 1;
  double budget = 60;
  bool json = false;
};

Json distance_json(const study::VariantPair& pair, const Distance& distance) {
  static const Strings kinds{"none", "sign-of-zero", "ulps", "not-finite", "decision"};
  Json json{{"kind", kinds.at(static_cast<std::size_t>(distance.kind))},
            {"output", pair.instance().shape.output_names[distance.output]},
            {"a", study::shortest_text(distance.a, pair.space().format)},
            {"b", study::shortest_text(distance.b, pair.space().format)}};
  if (distance.kind == Distance::Kind::ulps) json["ulps"] = distance.ulps;
  return json;
}

Json input_json(const study::VariantPair& pair, const study::InputAnswer& answer) {
  Json json{{"schema", 1},
            {"kernel", pair.instance().kernel->name},
            {"precision", pair.instance().precision->name},
            {"a", pair.variant(0).id()},
            {"b", pair.variant(1).id()},
            {"runs", answer.runs}};
  if (answer.largest.kind == Distance::Kind::none) return json;
  const inputs::Witness& witness = answer.shrunk;
  json.update({{"largest", distance_json(pair, answer.largest)},
               {"shrunk", distance_json(pair, witness.distance)},
               {"complete", answer.is_fully_shrunk},
               {"item", witness.item},
               {"inputs", Json::object()}});
  for (std::size_t k = 0; k < witness.values.size(); ++k) {
    if (witness.values[k] == 0 && !std::signbit(witness.values[k])) continue;
    json["inputs"][study::element_name(pair.instance().shape, witness.offsets[k])] =
        study::shortest_text(witness.values[k], pair.space().format);
  }
  if (const auto& made = answer.reproducer) {
    json["program"] = {{"file", made->file},
                       {"text", made->text},
                       {"commands", made->commands},
                       {"printed", made->printed}};
  } else {
    json["why_no_program"] = answer.why_no_reproducer;
  }
  return json;
}

std::string distance_sentence(const Json& distance) {
  const auto text = [&](const char* key) {
    return explain::printable(distance.at(key).get<std::string>());
  };
  return fmt::format("{} is {} in A and {} in B{}", text("output"), text("a"), text("b"),
                     distance.contains("ulps")
                         ? fmt::format(", {:.3g} ULP apart", distance.at("ulps").get<double>())
                     : distance.at("kind") == "decision" ? ", a flipped decision"
                                                         : "");
}

void print_input(const Json& json, const Painter& paint) {
  const auto row = [&](std::string_view label, std::string_view text) {
    fmt::print("{} {}\n", paint(TextColour::bold, label), text);
  };
  row("A:", json.at("a").get<std::string>());
  row("B:", json.at("b").get<std::string>() + "\n");
  if (!json.contains("largest")) {
    return fmt::print("No difference was found in {} runs. That is no proof that there is none.\n",
                      json.at("runs").get<long>());
  }
  row("largest:", distance_sentence(json.at("largest")));
  row(json.at("complete") ? "shrunk: " : "shrunk, until the budget ended:",
      distance_sentence(json.at("shrunk")));
  if (!json.contains("program")) {
    for (const auto& input : json.at("inputs").items())
      fmt::print("  {} = {}\n", explain::printable(input.key()), input.value().get<std::string>());
    return fmt::print("\nAll other inputs are 0. No program is offered: {}\n",
                      json.at("why_no_program").get<std::string>());
  }
  const Json& program = json.at("program");
  fmt::print("\n// {}. Both commands were run, and printed what is shown.\n",
             program.at("file").get<std::string>());
  for (const int side : {0, 1}) {
    fmt::print("//   {}  # {}\n", program.at("commands")[side].get<std::string>(),
               program.at("printed")[side].get<std::string>());
  }
  fmt::print("{}", program.at("text").get<std::string>());
}

int run_find_input(const FindInputOptions& options, const Context& context) {
  if (!context.program_arguments.empty()) throw Error("kernels take no arguments after --");
  if (options.size > kernel::max_size)
    throw Error("--size {} is past the limit of {}", options.size, kernel::max_size);
  const Deadline::Time deadline = Deadline::after(options.budget);
  study::StudyRequest request{.variants = {options.a, options.b},
                              .precisions = {options.precision},
                              .size = options.size,
                              .jobs = context.jobs};
  const bool is_file = fs::path(options.kernel).has_extension() || has_text(options.kernel, "/");
  (is_file ? request.inputs : request.kernels) = {options.kernel};
  require_ninja();
  study::VariantPair pair(request);
  const Json json = input_json(pair, study::study_inputs(pair, options.seed, deadline));
  options.json ? fmt::print("{}\n", dump_json(json, 2)) : print_input(json, context.paint);
  return json.contains("largest") ? 1 : 0;
}

}  // namespace

Subcommand find_input_command() {
  auto options = std::make_shared<FindInputOptions>();
  return {
      "find-input",
      "Find the input on which two variants of a kernel differ most, and a program that shows it",
      {{"kernel", &options->kernel, "A kernel file, or a built-in kernel", "NAME|FILE", {}, true},
       {"--a", &options->a, "The first variant, such as gcc,opt=O2", "ID", {}, true},
       {"--b", &options->b, "The second variant", "ID", {}, true},
       {"--precision",
        &options->precision,
        "Of the data",
        "NAME",
        {"f32", "f64", "f80", "f32-acc64"}},
       {"--size", &options->size, "Scales the kernel's data; by default 256", "N", {}, false, 1},
       {"--seed", &options->seed, "For the random choices", "N"},
       {"--budget",
        &options->budget,
        "Stop shrinking after this long; by default 60",
        "SECONDS",
        {},
        false,
        0.001},
       {"--json", &options->json, "Print JSON"}},
      [options](const Context& context) { return run_find_input(*options, context); }};
}

}  // namespace fpmatrix::commands
