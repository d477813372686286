#include <algorithm>

#include "driver/intervene/source/sites/calls.hpp"

namespace fpmatrix::sites {
namespace {

bool is_listed(std::string_view list, std::string_view name) {
  return contains(split(list, ' '), name);
}

bool is_classifier(std::string_view name) {
  return is_listed(
      "isnan isnanf isnanl isinf isinff isinfl isinf_sign isfinite finite finitef isnormal signbit "
      "signbitf signbitl fpclassify isunordered isgreater isgreaterequal isless islessequal "
      "islessgreater",
      name);
}

/// Returns whether this is the base name of a maths function. Each also has forms that end in f and
/// l.
bool is_maths_stem(std::string_view name) {
  return is_listed(
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
      "expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint "
      "llround log log10 log1p log2 logb lrint lround modf nearbyint nextafter pow remainder "
      "remquo rint round scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn "
      "cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp clog cpow cproj csin csinh "
      "csqrt ctan ctanh "
      "cospi erfcinv erfcx erfinv normcdf normcdfinv rcbrt rhypot rsqrt sinpi fdivide "
      "__cos __exp __exp10 __fdivide __log __log10 __log2 __pow __saturate __sin __sincos __tan",
      name);
}

bool is_maths_function(std::string_view name) {
  if (is_maths_stem(name)) return true;
  if (name.ends_with('f') || name.ends_with('l')) {
    return is_maths_stem(name.substr(0, name.size() - 1));
  }
  return is_listed(
      "__fadd_rn __fsub_rn __fmul_rn __fdiv_rn __fmaf_rn __frcp_rn __fsqrt_rn __frsqrt_rn", name);
}

bool takes_plain_numbers(const SyntaxNode& call) {
  return std::all_of(
      call.children.begin() + 1, call.children.end(), [](const SyntaxNode& argument) {
        return is_arithmetic(argument.type) || is_arithmetic(clang_getPointeeType(argument.type));
      });
}

/// Resolves std::sqrt, CUDA's min, sqrt of <tgmath.h> and the like to the C function for the type.
std::optional<MathsCall> resolve_overload(const SyntaxNode& call, const std::string& name) {
  const CXType type = is_floating(call.type) ? call.type : call.children[1].type;
  const std::string stem = name == "abs" || name == "min" || name == "max" ? "f" + name : name;
  const bool differs_from_c = name == "hypot" && call.children.size() != 3;
  if (!is_maths_stem(stem) || differs_from_c) return std::nullopt;
  if (type.kind == CXType_Float) return {{pin::Kind::maths_call, name, stem + "f", "float"}};
  if (type.kind == CXType_Double) return {{pin::Kind::maths_call, name, stem, "double"}};
  if (type.kind != CXType_LongDouble) return std::nullopt;
  return {{pin::Kind::maths_call, name, stem + "l", "long double"}};
}

}  // namespace

std::optional<MathsCall> as_maths_call(const SyntaxNode& call) {
  if (call.kind != CXCursor_CallExpr || call.children.size() < 2) return std::nullopt;
  const CXCursor callee = clang_getCursorReferenced(call.cursor);
  if (callee.kind != CXCursor_FunctionDecl || !takes_plain_numbers(call)) return std::nullopt;
  const std::string function = name_of(callee);
  const bool builtin = function.starts_with("__builtin_");
  const bool type_generic = function.starts_with("__tg_");
  const std::string name = replace_all(replace_all(function, "__builtin_", ""), "__tg_", "");
  // A program may declare a function of the C library itself, without its header.
  const bool is_declared_only = clang_Cursor_isNull(clang_getCursorDefinition(callee)) != 0 &&
                                take(clang_Cursor_getMangling(callee)) == function &&
                                is_maths_function(name);
  if (!builtin && !is_system(callee) && !is_declared_only) return std::nullopt;
  const bool in_std = is_in_std(callee);
  if (is_classifier(name)) {
    return {{pin::Kind::classify, name, in_std ? "std::" + name : function}};
  }
  const bool extreme = name == "min" || name == "max";
  if (in_std && extreme) return std::nullopt;  // std::min is a comparison, and not fmin.
  if (in_std || type_generic || extreme) return resolve_overload(call, name);
  if (!is_maths_function(name)) return std::nullopt;
  return {{pin::Kind::maths_call, name, function}};
}

}  // namespace fpmatrix::sites
