#include <set>

#include "driver/code/reader.hpp"
#include "driver/code/syntax.hpp"

namespace fpmatrix::code {
namespace {

constexpr std::string_view libm_names =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 "
    "exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint "
    "llround log log10 log1p log2 logb lrint lround modf nearbyint nextafter pow remainder remquo "
    "rint round roundeven rsqrt scalbn sin sincos sinh sinpi sqrt tan tanh tgamma trunc y0 y1 yn "
    "cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp clog cpow csin csinh csqrt "
    "ctan ctanh";

bool is_libm_name(std::string_view name) {
  static const Words list = split(libm_names, ' ');
  static const std::set<std::string_view> names(list.begin(), list.end());
  if (names.contains(name)) return true;
  for (const std::string_view suffix : {"f", "l", "q", "f32", "f64", "f128"}) {
    if (name.ends_with(suffix) && names.contains(name.substr(0, name.size() - suffix.size()))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool is_math_routine(std::string_view symbol) {
  if (symbol.starts_with("_ZGV") && symbol.size() > 6 && (symbol[5] == 'N' || symbol[5] == 'M')) {
    // This is a vector ABI name. The user's own "omp declare simd" functions have such names too.
    return is_libm_name(symbol.substr(symbol.find('_', 1) + 1)) || symbol.ends_with("_finite");
  }
  if (starts_with_any(symbol, {"__svml_", "_gfortran_pow_r", "_gfortran_pow_c",
                               "_gfortran_matmul_r", "_gfortran_matmul_c"}))
    return true;
  if (take_prefix(symbol, "__nv_")) return is_libm_name(symbol);
  if (take_prefix(symbol, "__")) {
    if (take_suffix(symbol, "_finite")) return true;
    if (symbol.size() == 7 && symbol.starts_with("powi")) return true;
    return symbol.size() == 6 && starts_with_any(symbol, {"mul", "div"}) && symbol.ends_with("c3");
  }
  take_suffix(symbol, "_r");
  return is_libm_name(symbol);
}

}  // namespace fpmatrix::code
