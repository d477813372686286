#include "driver/intervene/source/pin/generate.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fpmatrix::pin {
namespace {

constexpr std::string_view c_macros = R"(#define FPM_TARGET &
#define FPM_AUTO __auto_type
#define FPM_AUTO_TARGET __auto_type
)";

constexpr std::string_view cxx_macros = R"(#define FPM_TARGET
#define FPM_AUTO auto
#define FPM_AUTO_TARGET auto&&
#ifdef __clang__
#pragma clang diagnostic ignored "-Winvalid-constexpr"
#endif
)";

/// Code that sets A's floating-point modes for the duration of a block. The block calls through a
/// volatile pointer, so that the compiler cannot move arithmetic out of it.
constexpr std::string_view mode_switch = R"(
typedef struct { unsigned long flush; unsigned short x87; } fpm_modes;
static __inline__ void fpm_set(const fpm_modes* from, const fpm_modes* to) {
#if defined __x86_64__ || defined __i386__
  unsigned csr = (unsigned)to->flush;
  if (from->flush != to->flush) __asm__ volatile("ldmxcsr %0" : : "m"(csr) : "memory");
  if (from->x87 != to->x87) __asm__ volatile("fldcw %0" : : "m"(to->x87) : "memory");
#elif defined __aarch64__
  if (from->flush != to->flush) __asm__ volatile("msr fpcr, %0" : : "r"(to->flush) : "memory");
#endif
}
typedef struct { fpm_modes outside, inside; } fpm_guard;
static __inline__ fpm_guard fpm_enter(void) {
  fpm_guard guard = {{0, 0}, {0, 0}};
#if defined __x86_64__ || defined __i386__
  unsigned csr;
  __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(csr), "=m"(guard.outside.x87));
  guard.outside.flush = csr;
  guard.inside.flush = (csr & ~0x8040u) | (FPM_FLUSH ? 0x8040u : 0);
  guard.inside.x87 = (unsigned short)((guard.outside.x87 & ~0x300) | FPM_X87);
#elif defined __aarch64__
  __asm__ volatile("mrs %0, fpcr" : "=r"(guard.outside.flush));
  guard.inside.flush = (guard.outside.flush & ~(1ul << 24)) | ((unsigned long)FPM_FLUSH << 24);
#endif
  fpm_set(&guard.outside, &guard.inside);
  return guard;
}
static __inline__ void fpm_leave(fpm_guard* guard) { fpm_set(&guard->inside, &guard->outside); }
#define FPM_AS_A fpm_guard fpm_saved __attribute__((cleanup(fpm_leave))) = fpm_enter();
)";

bool stores(const Pin& pin) {
  return pin.expression.form == Form::update || pin.expression.form == Form::post_update;
}

std::string symbol(const Pin& pin, Language language, std::size_t signature) {
  return fmt::format("fpm_{}_{}_{}", pin.id, static_cast<int>(language), signature);
}

std::string parameter_list(const Strings& types) {
  Strings parameters;
  for (const std::string& type : types)
    parameters.push_back(fmt::format("{} p{}", type, parameters.size()));
  return parameters.empty() ? "void" : join(parameters, ", ");
}

Strings argument_names(const Strings& types) {
  Strings names;
  for (const std::string& type : types) {
    const std::string name = fmt::format("p{}", names.size());
    names.push_back(type.ends_with("&&") ? fmt::format("static_cast<{}>({})", type, name) : name);
  }
  return names;
}

/// Returns the runtime function's parameter types. It takes an update's target by value.
Strings runtime_parameters(const Pin& pin, const Signature& signature) {
  Strings types = signature.parameters;
  if (stores(pin)) types[0] = signature.result;
  return types;
}

std::string execution_space(const Pin& pin, Language language) {
  const Scope& scope = pin.expression.scope;
  if (language != Language::cuda || !scope.device) return "";
  return scope.host ? "__host__ __device__ " : "__device__ ";
}

std::string prototype(const Pin& pin, Language language, std::size_t index,
                      const char* suffix = "") {
  const Signature& signature = pin.signatures(language)[index];
  return fmt::format("{}{}{} {}({})", language == Language::c ? "" : "extern \"C\" ",
                     execution_space(pin, language), signature.result,
                     symbol(pin, language, index) + suffix,
                     parameter_list(runtime_parameters(pin, signature)));
}

std::string origin(const Pin& pin) {
  return fmt::format("#line 1 \"{}{}\"\n", generated_name, pin.id);
}

/// Returns whether the pin's wrapper must be constexpr. A lambda is implicitly constexpr whenever
/// it can be, which does not justify including a header for its wrapper.
bool must_be_constexpr(const Pin& pin) {
  const Scope& scope = pin.expression.scope;
  if (scope.function != "operator()") return scope.is_constexpr;
  return scope.is_constexpr && !pin.is_library() && !pin.calls_maths() && !scope.device;
}

std::string includes(const Strings& headers) {
  std::string text;
  for (const std::string& header : std::set(headers.begin(), headers.end()))
    text += "#include <" + header + ">\n";
  return text;
}

std::string wrapper_body(const Pin& pin, const std::string& type, const std::string& target,
                         const std::string& value) {
  if (pin.expression.form == Form::update)
    return fmt::format("{0} = {1}; return {0};", target, value);
  if (pin.expression.form != Form::post_update) return fmt::format("return {};", value);
  return fmt::format("{0} old = {1}; {1} = {2}; return old;", type, target, value);
}

/// Returns a pin's C wrapper. C has no overloads, so _Generic chooses the function if a header is
/// compiled with several types.
std::string c_wrapper(const Pin& pin) {
  std::string text;
  std::string choices;
  const auto& signatures = pin.c_signatures;
  for (std::size_t index = 0; index < signatures.size(); ++index) {
    Strings types = signatures[index].parameters;
    Strings arguments = argument_names(types);
    if (stores(pin)) {
      types[0] += "*";
      arguments[0] = "*p0";
    }
    const std::string callee = symbol(pin, Language::c, index);
    const std::string name =
        signatures.size() == 1 ? fmt::format("fpm_{}", pin.id) : callee + "_call";
    const std::string& result = signatures[index].result;
    text += fmt::format(
        "{};\nstatic __inline__ {} {}({}) {{ {} }}\n", prototype(pin, Language::c, index), result,
        name, parameter_list(types),
        wrapper_body(pin, result, "*p0", fmt::format("{}({})", callee, join(arguments, ", "))));
    choices += fmt::format(", void (*)({}): {}", join(types, ", "), name);
  }
  if (signatures.size() < 2) return text;
  const Strings names = argument_names(signatures[0].parameters);
  return text + fmt::format("#define fpm_{0}({1}) _Generic((void (*)(__typeof__({2})))0{3})({1})\n",
                            pin.id, join(names, ", "), join(names, "), __typeof__("), choices);
}

std::string generic_wrapper(const Pin& pin, Language language) {
  Strings classes;
  Strings types;
  std::string body = pin.expression.generic;
  for (std::size_t index = 0; index < pin.expression.leaves.size(); ++index) {
    classes.push_back(fmt::format("class T{}", index));
    types.push_back(fmt::format("T{}&&", index));
    const auto name = body.rfind(fmt::format("p{}", index));
    body.replace(name, 2, fmt::format("static_cast<T{0}&&>(p{0})", index));
  }
  return fmt::format(
      "namespace fpm_any {{ {0}template <{1}> {2}{3}inline auto fpm_{4}({5}) -> decltype({6}) "
      "{{ return {6}; }} }}\nusing fpm_any::fpm_{4};\n",
      pin.calls_maths() ? "using namespace std; " : "", join(classes, ", "),
      execution_space(pin, language), must_be_constexpr(pin) ? "constexpr " : "", pin.id,
      parameter_list(types), body);
}

std::string cxx_wrapper(const Pin& pin, Language language) {
  std::string text;
  for (std::size_t index = 0; index < pin.cxx_signatures.size(); ++index) {
    const Signature& signature = pin.cxx_signatures[index];
    Strings types = signature.parameters;
    if (stores(pin)) types[0] += "&";
    std::string value =
        fmt::format("{}({})", symbol(pin, language, index), join(argument_names(types), ", "));
    std::string head = execution_space(pin, language);
    std::string constants;
    if (must_be_constexpr(pin)) {
      value = fmt::format("__builtin_is_constant_evaluated() ? static_cast<{}>({}) : {}",
                          signature.result, signature.body, value);
      constants = signature.constants;
      // Before C++14, only an expression can be constexpr, and no lambda.
      const bool statements = stores(pin) || !constants.empty();
      head += statements ? "\n#if __cplusplus >= 201402\nconstexpr\n#endif\n" : "constexpr ";
    }
    text += fmt::format(
        "{};\nstatic inline {}{} fpm_{}({}) {{ {}{} }}\n", prototype(pin, language, index), head,
        pin.expression.form == Form::update ? types[0] : signature.result, pin.id,
        parameter_list(types), constants, wrapper_body(pin, signature.result, "p0", value));
  }
  return pin.expression.generic.empty() ? text : text + generic_wrapper(pin, language);
}

/// Returns the declarations and the statement that call a pin's twin while its switch is on.
std::pair<std::string, std::string> call_of_twin(const Pin& pin, Language language,
                                                 std::size_t index, const LineSwitches& switches) {
  if (!switches.contains(pin.place())) return {};
  const Strings types = runtime_parameters(pin, pin.signatures(language)[index]);
  return {
      fmt::format("{}int fpm_is_on(int);\n{};\n", language == Language::c ? "" : "extern \"C\" ",
                  prototype(pin, language, index, "_twin")),
      fmt::format("if (fpm_is_on({})) return {}_twin({}); ", switches.at(pin.place()),
                  symbol(pin, language, index), join(argument_names(types), ", "))};
}

std::string twin_function(const Pin& pin, Language language, std::size_t index) {
  const Signature& signature = pin.signatures(language)[index];
  return fmt::format("{} {{ {}return {}; }}\n", prototype(pin, language, index, "_twin"),
                     signature.constants, signature.body);
}

std::string runtime_function(const Pin& pin, Language language, std::size_t index,
                             const LineSwitches& switches) {
  const Signature& signature = pin.signatures(language)[index];
  const Strings types = runtime_parameters(pin, signature);
  const std::string body = fmt::format("{}return {};", signature.constants, signature.body);
  const Scope& scope = pin.expression.scope;
  const bool device = language == Language::cuda && scope.device;
  if (device && !scope.host)
    return fmt::format("{} {{ {} }}\n", prototype(pin, language, index), body);
  const std::string name = symbol(pin, language, index) + "_body";
  const auto [twin, call] = call_of_twin(pin, language, index, switches);
  const std::string guarded = fmt::format(
      "{0} (*volatile body)({1}) = {2}; {4}{{ FPM_AS_A return body({3}); }}", signature.result,
      parameter_list(types), name, join(argument_names(types), ", "), call);
  return twin + fmt::format("static {} {}({}) {{ {} }}\n{} {{ {} }}\n", signature.result, name,
                            parameter_list(types), body, prototype(pin, language, index),
                            device ? fmt::format("\n#ifdef __CUDA_ARCH__\n{}\n#else\n{}\n#endif\n",
                                                 body, guarded)
                                   : guarded);
}

}  // namespace

std::string wrappers(const Pins& pins, Language language) {
  if (pins.empty()) return "";
  Strings headers;
  std::string text;
  for (const Pin* pin : pins) {
    text +=
        origin(*pin) + (language == Language::c ? c_wrapper(*pin) : cxx_wrapper(*pin, language));
    if (language == Language::c) continue;
    if (pin->is_library()) append(headers, pin->standard_headers);
    if (pin->calls_maths() && (must_be_constexpr(*pin) || !pin->expression.generic.empty())) {
      headers.emplace_back("cmath");
    }
  }
  return includes(headers) + std::string(language == Language::c ? c_macros : cxx_macros) + text;
}

std::string runtime_source(const Pins& pins, Language language, const StartupModes& modes,
                           const LineSwitches& switches, bool as_twins) {
  Strings headers;
  std::string functions;
  for (const Pin* pin : pins) {
    if (pin->is_library()) append(headers, pin->standard_headers);
    if (pin->calls_maths()) {
      append(headers, language == Language::c ? Strings{"complex.h", "math.h"} : Strings{"cmath"});
    }
    functions += origin(*pin);
    for (std::size_t index = 0; index < pin->signatures(language).size(); ++index) {
      functions += as_twins ? twin_function(*pin, language, index)
                            : runtime_function(*pin, language, index, switches);
    }
  }
  const int precision_control = modes.x87_bits == 32 ? 0 : modes.x87_bits == 64 ? 0x200 : 0x300;
  const std::string guard = modes.known
                                ? fmt::format("#define FPM_FLUSH {:d}\n#define FPM_X87 {}{}",
                                              modes.flushes, precision_control, mode_switch)
                                : "#define FPM_AS_A\n";
  return "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n" + includes(headers) + guard +
         functions;
}

}  // namespace fpmatrix::pin
