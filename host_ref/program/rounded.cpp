// fpmatrix-rounded FUNCTION BITS X Y
//   prints the correctly rounded value of a C maths function, for a format of 32 or 64 bits. All
//   numbers are hexadecimal floats. A function of one argument ignores Y.
#include <mpfr.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

namespace {

int log_of_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, mode);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, decltype(&log_of_gamma)> unary = {
      {"acos", mpfr_acos},   {"acosh", mpfr_acosh}, {"asin", mpfr_asin},
      {"asinh", mpfr_asinh}, {"atan", mpfr_atan},   {"atanh", mpfr_atanh},
      {"cbrt", mpfr_cbrt},   {"cos", mpfr_cos},     {"cosh", mpfr_cosh},
      {"erf", mpfr_erf},     {"erfc", mpfr_erfc},   {"exp", mpfr_exp},
      {"exp10", mpfr_exp10}, {"exp2", mpfr_exp2},   {"expm1", mpfr_expm1},
      {"j0", mpfr_j0},       {"j1", mpfr_j1},       {"lgamma", log_of_gamma},
      {"log", mpfr_log},     {"log10", mpfr_log10}, {"log1p", mpfr_log1p},
      {"log2", mpfr_log2},   {"sin", mpfr_sin},     {"sinh", mpfr_sinh},
      {"tan", mpfr_tan},     {"tanh", mpfr_tanh},   {"tgamma", mpfr_gamma},
      {"y0", mpfr_y0},       {"y1", mpfr_y1}};
  const std::map<std::string, decltype(&mpfr_pow)> binary = {
      {"atan2", mpfr_atan2}, {"hypot", mpfr_hypot}, {"pow", mpfr_pow}};
  if (argc != 5) return 2;
  // No function of doubles comes so near the middle of two doubles that rounding twice shows.
  constexpr int working_bits = 2400;
  mpfr_t x;
  mpfr_t y;
  mpfr_inits2(working_bits, x, y, nullptr);
  mpfr_set_d(x, std::strtod(argv[3], nullptr), MPFR_RNDN);
  mpfr_set_d(y, std::strtod(argv[4], nullptr), MPFR_RNDN);
  if (unary.contains(argv[1])) {
    unary.at(argv[1])(x, x, MPFR_RNDN);
  } else {
    binary.at(argv[1])(x, x, y, MPFR_RNDN);
  }
  std::printf("%a\n",
              std::atoi(argv[2]) == 32 ? mpfr_get_flt(x, MPFR_RNDN) : mpfr_get_d(x, MPFR_RNDN));
  mpfr_clears(x, y, nullptr);
}
