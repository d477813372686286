#include "driver/attribute/device/tensor_modes.hpp"

#include <regex>

#include "driver/attribute/device/device_search.hpp"
#include "driver/attribute/program/suspect.hpp"

namespace fpmatrix::explain {
namespace {

const std::string reduced_precision = "reduced-precision-input";

/// Inputs of 11 bits give errors some thousand times those of floats, less what long sums average.
constexpr double least_shrinking_of_inputs = 10;

/// A line that asks cuBLAS for narrow inputs, and the same line without that.
struct NarrowInput {
  pin::Line line;
  std::string word;
  std::string widened;
};
using NarrowInputs = std::vector<NarrowInput>;

NarrowInputs lines_matching(const DeviceSearch& search, const std::regex& pattern,
                            const char* replacement) {
  NarrowInputs found;
  for (const fs::path& file : search.users_files()) {
    for (int number = 0; const std::string& line : search.lines_of(file)) {
      std::smatch match;
      if (++number; line.size() < 1000 && std::regex_search(line, match, pattern) &&
                    line.find("//") > std::size_t(match.position()))
        found.push_back(
            {{file, number}, match.str(), std::regex_replace(line, pattern, replacement)});
    }
  }
  return found;
}

NarrowInputs tensor_modes_in(const DeviceSearch& search) {
  static const std::regex compute_type(R"(CUBLAS_COMPUTE_32F_FAST_(TF32|16F|16BF)\b)");
  static const std::regex math_mode(R"(CUBLAS_(TF32_)?TENSOR_OP_MATH\b)");
  static const std::regex algorithm(R"(CUBLAS_GEMM_(DEFAULT|DFALT|ALGO\d+)_TENSOR_OP\b)");
  NarrowInputs found = lines_matching(search, compute_type, "CUBLAS_COMPUTE_32F");
  append(found, lines_matching(search, math_mode, "CUBLAS_DEFAULT_MATH"));
  append(found, lines_matching(search, algorithm, "CUBLAS_GEMM_DEFAULT"));
  return found;
}

pin::Patch widening(const DeviceSearch& search, const NarrowInputs& inputs) {
  std::map<pin::Line, std::string> texts;
  for (const NarrowInput& input : inputs) texts.try_emplace(input.line, input.widened);
  return search.patch_of(texts, "let cuBLAS multiply the whole floats");
}

Cause narrowed_at(const DeviceSearch& search, const NarrowInputs& inputs, bool is_confirmed) {
  Cause cause{.mechanism = reduced_precision, .confirmed = is_confirmed};
  for (const NarrowInput& input : inputs)
    cause.lines.push_back(
        blamed_line(input.line, is_confirmed, search.experiments.program().folder));
  const std::string& word = inputs.front().word;
  const char* format = has_text(word, "TF32")             ? "TF32, with 11"
                       : has_text(lower_case(word), "bf") ? "BF16, with 8"
                                                          : "half precision, with 11";
  cause.evidence =
      fmt::format("{} lets the device round its inputs to {} bits where a float has 24",
                  word.substr(0, word.find('(')), format);
  return cause;
}

}  // namespace

std::optional<Cause> reduced_precision_inputs(DeviceSearch& search) {
  const auto needed_among = [&](const NarrowInputs& inputs) {
    return minimal_items(inputs, [&](const NarrowInputs& some, const NarrowInputs*) {
      return search.is_reduced_in(search.run_patched(widening(search, some)),
                                  least_shrinking_of_inputs);
    });
  };
  if (const auto needed = needed_among(tensor_modes_in(search))) {
    Cause cause = narrowed_at(search, *needed, true);
    cause.line_proof =
        "without only this, in a scratch copy, the mismatch is gone or at least ten times smaller";
    const pin::Patch patch = widening(search, *needed);
    cause.fix.set_patch(patch);
    cause.outputs = search.keep(patch);
    return cause;
  }
  // The program's own conversion cannot be taken out, but the host can be given the same inputs.
  static const std::regex conversion(
      R"(__float2(half|bfloat16)(_rn)?\((\w+\[[^\[\]+]*(\+[^\[\]+]+)?\])\))");
  const NarrowInputs conversions =
      lines_matching(search, conversion, "__float2$1($3 = __$012float($&))");
  if (conversions.empty()) return std::nullopt;
  const auto needed = needed_among(conversions);
  Cause cause = narrowed_at(search, needed.value_or(conversions), needed.has_value());
  if (!needed) return cause;
  cause.line_proof =
      "with the host's inputs rounded here too, in a scratch copy, the mismatch is gone or at "
      "least ten times smaller";
  cause.notes.emplace_back("pass the floats as CUDA_R_32F, or give the host the rounded values");
  cause.outputs = search.keep(widening(search, *needed));
  return cause;
}

std::optional<Cause> tensor_mode_between(RunPair& pair, EditedSources& edited_sources) {
  const std::string variable = "NVIDIA_TF32_OVERRIDE";
  const auto forbids = [&](const Recipe& side) {
    return side.launch.variables.contains(variable) && side.launch.variables.at(variable) == "0";
  };
  const auto without_it = [&](program::Launch launch) {
    launch.variables.erase(variable);
    return launch;
  };
  if (forbids(pair.from) == forbids(pair.to) ||
      without_it(pair.from.launch) != without_it(pair.to.launch))
    return std::nullopt;
  Cause cause{
      .mechanism = reduced_precision,
      .confirmed = true,
      .evidence =
          variable + "=0 does nothing but keep NVIDIA's libraries from rounding inputs to TF32"};
  ProgramExperiments& experiments = pair.experiments;
  CodeView code(experiments);
  const DeviceSearch search(experiments, code, edited_sources);
  const auto needed =
      minimal_items(tensor_modes_in(search), [&](const NarrowInputs& some, const NarrowInputs*) {
        const pin::Patch patch = widening(search, some);
        return experiments.agree(edited_sources.patched(pair.from, patch),
                                 edited_sources.patched(pair.to, patch), &pair.open);
      });
  if (needed) {
    cause = narrowed_at(search, *needed, true);
    cause.line_proof = "without only this, in a scratch copy, the difference is gone";
    cause.fix.set_patch(widening(search, *needed));
  }
  cause.in_b = forbids(pair.from);
  pair.close(Places(pair.open), cause);
  return cause;
}

}  // namespace fpmatrix::explain
