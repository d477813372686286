#include <fmt/format.h>

#include <memory>

#include "driver/commands/commands.hpp"
#include "driver/commands/requirements.hpp"
#include "driver/study/kernel/order_study.hpp"
#include "support/json.hpp"

namespace fpmatrix::commands {
namespace {

constexpr int order_schema = 1;

struct OrderOptions {
  std::string variant;
  std::string kernel = "gemv";
  std::string precision = "f32";
  int length = 256;
  int element = 0;
  double timeout_seconds = 600;
  bool json = false;
  Strings compilers;
};

Json order_json(const study::OrderAnswer& answer) {
  const order::Model& model = answer.model;
  Json json = {{"schema", order_schema},
               {"variant", answer.variant},
               {"kernel", answer.kernel},
               {"precision", answer.precision},
               {"length", answer.length},
               {"element", answer.element},
               {"status", answer.varies          ? "varies"
                          : model.orders.empty() ? "unknown"
                          : model.is_complete()  ? "confirmed"
                                                 : "suspected"}};
  if (!model.trouble.empty()) json["reason"] = model.trouble;
  if (model.orders.empty()) return json;
  const order::SumOrder& found = model.orders.front();
  json["words"] = in_words(found.tree);
  json["terms"] = found.tree.terms;
  json["sums"] = found.tree.sums;
  if (!model.is_complete()) return json;
  json["rounding"] = rounding_in_words(found);
  json["inputs_replayed"] = model.inputs;
  return json;
}

void print_order(const study::OrderAnswer& answer, const Painter& paint) {
  const order::Model& model = answer.model;
  fmt::print("{}: element {} of {} in {}, n = {}\n\n", answer.variant, answer.element,
             answer.kernel, answer.precision, answer.length);
  if (answer.varies) {
    fmt::print("{}: equal inputs give different bits from run to run.\n",
               paint(TextColour::yellow, "No fixed order"));
    return;
  }
  if (model.orders.empty()) {
    fmt::print("{}: {}.\n", paint(TextColour::yellow, "Unknown"), model.trouble);
    return;
  }
  const order::SumOrder& found = model.orders.front();
  fmt::print("{}\n\n{}\n", paint(TextColour::bold, in_words(found.tree)), drawing(found.tree));
  if (model.is_complete()) {
    fmt::print("Rounding: {}.\n{}: replaying this gives the same bits on all {} inputs.\n",
               rounding_in_words(found), paint(TextColour::green, "Confirmed"), model.inputs);
  } else {
    fmt::print("{}: {}.\n", paint(TextColour::yellow, "Suspected"), model.trouble);
  }
}

int run_order(const OrderOptions& options, const Context& context) {
  study::StudyRequest request{.compilers = options.compilers,
                              .variants = {options.variant},
                              .precisions = {options.precision},
                              .timeout_seconds = options.timeout_seconds,
                              .jobs = context.jobs};
  const bool is_file = fs::path(options.kernel).has_extension() || has_text(options.kernel, "/");
  (is_file ? request.inputs : request.kernels) = {options.kernel};
  require_ninja();
  const study::OrderAnswer answer = study::study_order(request, options.length, options.element);
  if (options.json) {
    fmt::print("{}\n", dump_json(order_json(answer)));
  } else {
    print_order(answer, context.paint);
  }
  return 0;
}

}  // namespace

Subcommand order_command() {
  auto options = std::make_shared<OrderOptions>();
  return {"order",
          "Recover the order in which a variant or a library adds up a sum",
          {{"variant",
            &options->variant,
            "Such as blas,core=haswell or gcc,opt=O3,fast-math=on",
            "ID",
            {},
            true},
           {"--kernel", &options->kernel, "sum, dot, gemv, or another that declares a routine",
            "NAME|FILE"},
           {"--precision", &options->precision, "Of the data", "NAME", {"f32", "f64", "f32-acc64"}},
           {"-n,--length", &options->length, "Of the sum", "N", {}, false, 2},
           {"--element", &options->element, "Of the result, counted by rows from 0", "K"},
           {"--compiler", &options->compilers, "A compiler or a CBLAS that is not found by itself",
            "PATH"},
           {"--timeout",
            &options->timeout_seconds,
            "For one round of runs",
            "SECONDS",
            {},
            false,
            0.01},
           {"--json", &options->json, "Print JSON, with the whole tree"}},
          [options](const Context& context) { return run_order(*options, context); }};
}

}  // namespace fpmatrix::commands
