#include "driver/intervene/source/pin/patches.hpp"

#include <fmt/format.h>

#include <regex>

#include "driver/intervene/source/pin/target.hpp"
#include "support/architecture.hpp"

namespace fpmatrix::pin {
namespace {

bool is_arithmetic(const PatchTarget& target) {
  return target.is({Kind::add, Kind::subtract, Kind::multiply, Kind::divide});
}

void store_products(const PatchTarget& target) {
  if (target.is({Kind::multiply})) target.store_result();
}

void store_summands(const PatchTarget& target) {
  if (target.is({Kind::add, Kind::subtract})) target.store_operands();
}

void store_divisors(const PatchTarget& target) {
  if (target.is({Kind::divide})) target.store(target.operation.operands.back());
}

void store_arguments(const PatchTarget& target) {
  if (target.is({Kind::maths_call})) target.store_operands();
}

void store_results(const PatchTarget& target) {
  if (is_arithmetic(target) || target.is({Kind::maths_call, Kind::negate})) target.store_result();
}

void store_everything(const PatchTarget& target) {
  store_results(target);
  if (!target.is({Kind::convert, Kind::library, Kind::literal})) target.store_operands();
}

/// Rewrites `double x = a * b;` as `volatile double x = a * b;`.
void declare_volatile(const PatchTarget& target) {
  const unsigned begin = target.pin.expression.span.begin;
  const std::string_view before = target.text({0, begin});
  const std::string line(before.substr(before.rfind('\n') + 1));
  static const std::regex declaration(R"(^\s*(const )?((long )?\w+ \w+ = )$)");
  std::smatch match;
  if (!std::regex_match(line, match, declaration) || !target.scope().in_function) return;
  const auto type = begin - static_cast<unsigned>(match.length(2));
  target.replace({type, type}, "volatile ");
}

void use_rounded_intrinsics(const PatchTarget& target, std::initializer_list<Kind> kinds) {
  const bool single = target.operation.type == "float";
  if (!target.is_device_only() || !target.is(kinds) ||
      (!single && target.operation.type != "double"))
    return;
  const std::string prefix = single ? "__f" : "__d";
  if (target.is({Kind::maths_call})) {
    if (target.operation.name.starts_with("sqrt")) target.rename_callee(prefix + "sqrt_rn");
    return;
  }
  const std::map<Kind, std::string> stems{
      {Kind::add, "add"}, {Kind::subtract, "sub"}, {Kind::multiply, "mul"}, {Kind::divide, "div"}};
  target.call_instead(prefix + stems.at(target.operation.kind) + "_rn");
}

void round_products(const PatchTarget& target) {
  if (!target.scope().device || !target.is({Kind::multiply}) || !target.is_real()) return;
  if (target.is_device_only() && !target.scope().in_template)
    return use_rounded_intrinsics(target, {Kind::multiply});
  // Use a helper template, because host code has no intrinsics and a template has no fixed type.
  const std::string name = target.helper("rounded_product");
  target.declare(fmt::format(R"(template <class A, class B>
{} auto {}(A a, B b) -> decltype(a * b) {{
#ifdef __CUDA_ARCH__
    return sizeof(a * b) == 4 ? __fmul_rn(a, b) : __dmul_rn(a, b);
#else
    volatile auto product = a * b;
    return product;
#endif
}}
)",
                             target.qualifiers(), name));
  target.call_instead(name);
}

void round_sums(const PatchTarget& target) {
  use_rounded_intrinsics(target, {Kind::add, Kind::subtract});
}
void round_quotients_and_roots(const PatchTarget& target) {
  use_rounded_intrinsics(target, {Kind::divide, Kind::maths_call});
}

/// Calls the double version of a float maths function. No nvcc flag changes the double functions,
/// and their results nearly always round to the correct float.
void call_in_double(const PatchTarget& target) {
  const ScannedOperation& call = target.operation;
  if (!target.is({Kind::maths_call}) || call.type != "float" || !target.scope().device) return;
  const bool suffixed = call.name.ends_with('f') && call.name != "erf" && call.name != "modf";
  const std::string name =
      replace_all(call.name.substr(0, call.name.size() - (suffixed ? 1 : 0)), "__", "");
  target.rename_callee("(float)" + name);
  for (const Span operand : call.operands) target.wrap(operand, "double");
}

void test_bits(const PatchTarget& target) {
  const ScannedOperation& test = target.operation;
  const bool self_compared = target.is({Kind::compare}) && test.operands.size() == 2 &&
                             target.text(test.operands[0]) == target.text(test.operands[1]);
  if (!target.is_real() || (!target.is({Kind::classify}) && !self_compared)) return;
  const std::map<std::string, std::pair<std::string, std::string>> tests{
      {"isnan", {"nan", ">"}},  {"!=", {"nan", ">"}},          {"==", {"number", "<="}},
      {"isinf", {"inf", "=="}}, {"isinf_sign", {"inf", "=="}}, {"isfinite", {"finite", "<"}}};
  if (!tests.contains(test.name)) return;
  const auto& [what, relation] = tests.at(test.name);
  const std::string name = target.helper("has_" + what + "_bits");
  // Read through volatile, or a compiler may recognise the NaN or infinity test and delete it too.
  target.declare(
      fmt::format("{} int {}(double x) {{\n    volatile union {{ double value; unsigned long long "
                  "bits; }} u = {{x}};\n"
                  "    return (u.bits << 1) {} 0xFFE0000000000000ull;\n}}\n",
                  target.qualifiers(), name, relation));
  const Span operand = test.operands.front();
  target.replace({test.span.begin, operand.begin}, name + "(");
  target.replace({operand.end, test.span.end}, ")");
}

/// Multiplies or divides complex numbers with the routines, such as __divdc3, that the compiler
/// itself calls when it keeps the full range.
void use_full_range(const PatchTarget& target) {
  const std::string& type = target.operation.type;
  if (!target.is({Kind::multiply, Kind::divide}) || !has_text(lower_case(type), "complex") ||
      has_text(type, "long"))
    return;
  const bool divides = target.is({Kind::divide});
  const std::string real = has_text(type, "float") ? "float" : "double";
  const std::string callee =
      fmt::format("__{}{}c3", divides ? "div" : "mul", real == "float" ? 's' : 'd');
  const std::string name = target.helper(
      fmt::format("{}_full_range{}", divides ? "divide" : "multiply", real == "float" ? "f" : ""));
  const std::string linkage = target.pin.cxx_signatures.empty() ? "" : "extern \"C\" ";
  const bool builtin = type.starts_with("_Complex");
  target.declare(
      fmt::format("{0}{1} _Complex {2}({1}, {1}, {1}, {1});\nstatic inline {3} {4}({3} a, {3} b) "
                  "{{\n    return {2}({5});\n}}\n",
                  linkage, real, callee, builtin ? real + " _Complex" : type, name,
                  builtin ? "__real__ a, __imag__ a, __real__ b, __imag__ b"
                          : "a.real(), a.imag(), b.real(), b.imag()"));
  target.call_instead(name);
}

void begin_body_with(const PatchTarget& target, const Strings& lines) {
  const unsigned brace = target.scope().body;
  if (!target.scope().in_function || target.scope().device ||
      target.scope().body_file != target.pin.expression.file ||
      target.text({brace, brace + 1}) != "{")
    return;
  const bool ends_line = contains(std::string_view("\r\n"), target.text({brace + 1, brace + 2})[0]);
  target.replace({brace + 1, brace + 1}, "\n" + join(lines, "\n") + (ends_line ? "" : "\n"));
}

void keep_subnormals(const PatchTarget& target) {
  if (native_architecture == Architecture::aarch64) {
    return begin_body_with(
        target,
        {"    unsigned long fpcr; /* keep subnormals in this thread */",
         R"(    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));)",
         R"(    __asm__ volatile("msr fpcr, %0" : : "r"(fpcr & ~(1ul << 24)) : "memory");)"});
  }
  begin_body_with(
      target, {"    _mm_setcsr(_mm_getcsr() & ~0x8040u); /* keep subnormals in this thread */"});
  if (!target.scope().device) target.declare("#include <xmmintrin.h>\n");
}

void use_clang_pragmas(const PatchTarget& target) {
  begin_body_with(target, {"#pragma float_control(precise, on)", "#pragma clang fp contract(off)"});
}

void use_gcc_attribute(const PatchTarget& target) {
  const Scope& scope = target.scope();
  if (!scope.in_function || scope.device || scope.function == "operator()" ||
      scope.body_file != target.pin.expression.file)
    return;
  target.replace({scope.begin, scope.begin},
                 "__attribute__((noinline, optimize(\"no-fast-math\", \"fp-contract=off\")))\n");
}

struct PatchRule {
  std::string_view mechanisms;  ///< Mechanism ids, separated by spaces. Empty matches any.
  std::string_view kind;        ///< If not empty, the family must list it under "patches".
  std::string_view summary;
  void (*apply)(const PatchTarget&);
};

const std::vector<PatchRule> patch_rules{
    {"fma-contraction", "cuda-intrinsics", "multiply with an intrinsic that is never fused",
     round_products},
    {"fma-contraction", "cuda-intrinsics", "add with an intrinsic that is never fused", round_sums},
    {"approximate-instruction reciprocal", "cuda-intrinsics", "use the correctly rounded intrinsic",
     round_quotients_and_roots},
    {"approximate-instruction math-library", "cuda-intrinsics",
     "call the function in double precision", call_in_double},
    {"finite-math", "", "test the number's bits", test_bits},
    {"complex-range", "", "call the run-time library's full-range routine", use_full_range},
    {"flush-to-zero", "", "switch flush-to-zero off again", keep_subnormals},
    {"fma-contraction", "", "round the product before it is added", store_products},
    {"fma-contraction", "", "round the terms before they are added", store_summands},
    {"reciprocal", "", "hide the divisor from the optimiser", store_divisors},
    {"constant-folding math-library", "", "hide the arguments from the optimiser", store_arguments},
    {"fma-contraction excess-precision reassociation", "", "round the result by storing it",
     declare_volatile},
    {"fma-contraction excess-precision reassociation approximate-instruction signed-zero", "",
     "round each result by storing it", store_results},
    {"", "", "hide each operand and result from the optimiser", store_everything},
    {"", "optimize-attribute", "compile this function with strict arithmetic", use_gcc_attribute},
    {"", "fp-pragmas", "compile this function with strict arithmetic", use_clang_pragmas},
};

}  // namespace

std::vector<Patch> candidate_patches(const ScannedProgram& program, const Pins& pins,
                                     const std::string& mechanism, const toolchain::Family& family,
                                     const fs::path& base) {
  std::vector<Patch> patches;
  for (const PatchRule& rule : patch_rules) {
    if (!rule.mechanisms.empty() && !contains(split(rule.mechanisms, ' '), mechanism)) continue;
    if (!rule.kind.empty() && !contains(family.patches, rule.kind)) continue;
    Draft draft(program);
    for (const Pin* pin : pins) {
      std::set<std::pair<Span, Kind>> seen;  // Each instantiation lists the operations again.
      for (const ScannedOperation& operation : pin->expression.operations) {
        if (seen.emplace(operation.span, operation.kind).second)
          rule.apply({draft, *pin, operation});
      }
    }
    const auto patch = draft.finish(std::string(rule.summary), base);
    const auto repeats = [&](const Patch& earlier) { return earlier.diff == patch->diff; };
    if (patch && std::none_of(patches.begin(), patches.end(), repeats)) patches.push_back(*patch);
  }
  return patches;
}

}  // namespace fpmatrix::pin
