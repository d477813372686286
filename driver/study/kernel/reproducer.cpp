#include "driver/study/kernel/reproducer.hpp"

#include <regex>

#include "driver/attribute/program/wording.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix::study {
namespace {

/// Returns the kernel's source without its problem(), and with the standard library for its API.
std::string standalone_kernel(std::string source, bool uses_gpu) {
  static const std::regex problem(R"([^\n;{}]*\bProblem\s+problem\s*\([^{]*\{)");
  if (std::smatch found; std::regex_search(source, found, problem)) {
    std::size_t end = found.position() + found.length();
    bool is_in_string = false;
    for (int depth = 1; depth > 0 && end < source.size(); ++end) {
      if (source[end] == '"' && source[end - 1] != '\\') is_in_string = !is_in_string;
      if (!is_in_string) depth += source[end] == '{' ? 1 : source[end] == '}' ? -1 : 0;
    }
    source.erase(found.position(), end - found.position());
  }
  const std::vector<std::pair<std::string, std::string>> replacements{
      {R"(#\s*(include\s*[<"]fpmatrix/kernel.hpp[>"]|pragma once))", ""},
      {"FPMATRIX_KERNEL", "Kernel"},
      {R"(FPMATRIX_FUNCTION\s+)", uses_gpu ? "__device__ " : ""},
      {R"(fpmatrix::is_(nan|inf)\b)", "std::is$1"},
      {R"(fpmatrix::(abs|sqrt|fma|copysign|exp|log|sin|cos|tanh|pow)\b)", "std::$1"},
      {"fpmatrix::", ""},
      {"using namespace fpmatrix;", "using namespace std;"},
      {R"(,\n {12,})", ", "},
      {R"(\n\s*\n)", "\n"}};
  for (const auto& [pattern, replacement] : replacements)
    source = std::regex_replace(source, std::regex(pattern), replacement);
  return std::string(trim(source)) + "\n";
}

/// Returns the parts of the kernel API that the source uses and the standard library lacks.
std::string helpers_for(const std::string& source, bool uses_gpu) {
  const char* prefix = uses_gpu ? "__device__ " : "";
  std::string text;
  if (has_text(source, "Complex")) text += "template <class T> struct Complex { T re, im; };\n";
  if (has_text(source, "fpmatrix::divide")) {
    text += fmt::format(R"(template <class T> {}Complex<T> divide(Complex<T> x, Complex<T> y) {{
  const auto widen = [](Complex<T> z) {{ return std::complex<T>(z.re, z.im).__rep(); }};
  const auto quotient = widen(x) / widen(y);
  return {{__real__ quotient, __imag__ quotient}};
}}
)",
                        prefix);
  }
  if (has_text(source, "team_sum")) {
    text += fmt::format(R"(template <class Sum, class T> {}Sum team_sum(const T* terms, int n) {{
  Sum sum = 0;
  for (int k = 0; k < n; ++k) sum += terms[k];
  return sum;
}}
)",
                        prefix);
  }
  return text;
}

std::string literal(inputs::Value value, const host_ref::Format& format) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  std::string text = shortest_text(value, format);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text + (format.bytes == 4 ? "f" : format.bytes == 8 ? "" : "L");
}

/// Returns the statements that set the inputs, packed into lines.
std::string assignments(const kernel::Shape& shape, const inputs::Witness& witness,
                        const host_ref::Format& format) {
  constexpr std::size_t width = 100;
  Strings lines;
  for (std::size_t k = 0; k < witness.values.size(); ++k) {
    if (witness.values[k] == 0 && !std::signbit(witness.values[k])) continue;
    const std::string statement = fmt::format(" {} = {};", element_name(shape, witness.offsets[k]),
                                              literal(witness.values[k], format));
    if (lines.empty() || lines.back().size() + statement.size() > width) lines.emplace_back(" ");
    lines.back() += statement;
  }
  return lines.empty() ? "" : join(lines, "\n") + "\n";
}

/// Returns the shape with an identifier as the name of each input.
kernel::Shape with_identifiers(kernel::Shape shape) {
  static const std::regex identifier("[a-z][a-z0-9_]*");
  Strings taken{"out",   "n",      "items", "i",   "int", "long", "short",
                "float", "double", "main",  "new", "std", "run"};
  for (std::size_t k = 0; kernel::InputArray & input : shape.inputs) {
    if (!std::regex_match(input.name, identifier) || contains(taken, input.name))
      input.name = fmt::format("input_{}", k);
    taken.push_back(input.name);
    ++k;
  }
  return shape;
}

std::string program_text(const VariantPair& pair, const inputs::Witness& witness, bool uses_gpu) {
  const kernel::Case& instance = pair.instance();
  const kernel::Shape shape = with_identifiers(instance.shape);
  const host_ref::Precision& precision = *instance.precision;
  Strings arrays;
  std::string parameters;
  std::string arguments;
  for (const kernel::InputArray& input : shape.inputs) {
    arrays.push_back(fmt::format("{}[{}]", input.name, input.count));
    parameters += fmt::format("const T* {}, ", input.name);
    arguments += input.name + ", ";
  }
  std::string text = "#include <cmath>\n#include <cstdio>\n";
  if (has_text(instance.kernel->source, "fpmatrix::divide")) text += "#include <complex>\n";
  if (uses_gpu) {
    text +=
        "#ifndef __CUDACC__\n#define __device__\n#define __managed__\n#define __global__ "
        "[[gnu::noinline]]\n#endif\n";
  }
  text += helpers_for(instance.kernel->source, uses_gpu) +
          standalone_kernel(instance.kernel->source, uses_gpu);
  const std::string call = fmt::format("(items, n, {}out);\n", arguments);
  text += fmt::format(R"(using T = {0};
{1} void run(int items, int n, {2}T* out) {{
  for (int i = 0; i < items; ++i) Kernel::run<T{3}>(i, n, {4}out);
}}
int main() {{
  static {5}T {6}, out[{7}];
  volatile int items = {12}, n = {13};
{8}{9}  std::printf("%.{10}g\n", out[{11}]);
}}
)",
                      precision.type, uses_gpu ? "__global__" : "[[gnu::noinline]]", parameters,
                      !shape.accumulates     ? ""
                      : precision.is_mixed() ? ", " + precision.accumulator
                                             : ", T",
                      arguments, uses_gpu ? "__managed__ " : "", join(arrays, ", "),
                      shape.output_count(), assignments(shape, witness, precision.data),
                      uses_gpu ? "#ifdef __CUDACC__\n  run<<<1, 1>>>" + call +
                                     "  cudaDeviceSynchronize();\n#else\n  run" + call + "#endif\n"
                               : "  run" + call,
                      precision.data.bytes == 4   ? "9"
                      : precision.data.bytes == 8 ? "17"
                                                  : "21L",
                      witness.item * shape.output_names.size() + witness.distance.output,
                      shape.items, shape.n);
  return text;
}

std::string command_for(const VariantPair& pair, int side, const std::string& file) {
  const toolchain::Compiler& compiler = pair.variant(side).compiler();
  const std::string name = compiler.path.filename();
  Strings words{find_program(name) == compiler.path ? name : compiler.path.string()};
  append(words, compiler.is_cuda() ? Strings{"-std=c++20", "-x", "cu"} : Strings{"-std=gnu++20"});
  const plan::Flags flags = pair.flags(side);
  append(words, flags.compile);
  for (const std::string& flag : flags.link) {
    if (!contains(words, flag)) words.push_back(flag);
  }
  const std::string executable = side == 0 ? "a" : "b";
  append(words, {file, "-o", executable});
  return shell_join(words) + " && ./" + executable;
}

}  // namespace

std::string shortest_text(inputs::Value value, const host_ref::Format& format) {
  return format.bytes == 4   ? fmt::to_string(static_cast<float>(value))
         : format.bytes == 8 ? fmt::to_string(static_cast<double>(value))
                             : fmt::to_string(value);
}

std::string element_name(const kernel::Shape& shape, long offset) {
  auto array = shape.inputs.begin();
  for (; offset >= array->count; ++array) offset -= array->count;
  return fmt::format("{}[{}]", array->name, offset);
}

Reproducer verified_reproducer(const VariantPair& pair, const inputs::Witness& witness) {
  const bool uses_gpu = pair.variant(0).compiler().on_gpu || pair.variant(1).compiler().on_gpu;
  Reproducer made{pair.instance().kernel->name + ".cpp", program_text(pair, witness, uses_gpu)};
  const ScratchFolder folder;
  write_file(folder.path() / made.file, made.text);
  for (const int side : {0, 1}) {
    made.commands[side] = command_for(pair, side, made.file);
    const Finished run = run_process({.words = {"sh", "-c", made.commands[side]},
                                      .folder = folder.path(),
                                      .timeout_seconds = 120});
    if (!run.ok())
      throw Error("it fails when it stands alone: {}",
                  explain::first_error(run.err.empty() ? run.describe() : run.err));
    made.printed[side] = trim(run.out);
    const inputs::Value printed = pair.space().format.round(std::strtold(run.out.c_str(), nullptr));
    const inputs::Value expected = side == 0 ? witness.distance.a : witness.distance.b;
    if (std::isnan(expected)
            ? !std::isnan(printed)
            : printed != expected || std::signbit(printed) != std::signbit(expected))
      throw Error("standing alone, {} gives {} instead", "AB"[side], made.printed[side]);
  }
  return made;
}

}  // namespace fpmatrix::study
