#include "driver/intervene/source/fortran/fortran_module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace fpmatrix::fortran {
namespace {

struct NumberType {
  const char* name;
  const char* declaration;
  int family;  ///< 0 is integer, 1 real and 2 complex. A result has the higher family.
  int kind;
};
constexpr std::array<NumberType, 8> number_types{{{"i4", "integer(4)", 0, 4},
                                                  {"i8", "integer(8)", 0, 8},
                                                  {"r4", "real(4)", 1, 4},
                                                  {"r8", "real(8)", 1, 8},
                                                  {"r10", "real(10)", 1, 10},
                                                  {"r16", "real(16)", 1, 16},
                                                  {"c4", "complex(4)", 2, 4},
                                                  {"c8", "complex(8)", 2, 8}}};

std::string result_type(const NumberType& a, const NumberType& b) {
  const bool one_is_integer = (a.family == 0) != (b.family == 0);
  const int kind = one_is_integer ? (a.family == 0 ? b : a).kind : std::max(a.kind, b.kind);
  constexpr std::array families{"integer", "real", "complex"};
  return fmt::format("{}({})", families.at(std::max(a.family, b.family)), kind);
}

class ModuleWriter {
 public:
  /// Adds an elemental function of `a`, and of `b` if it is given.
  void add(const std::string& generic, const std::string& result, const std::string& value,
           const NumberType& a, const NumberType* b = nullptr) {
    add_function("elemental", generic, result, "r = " + value, a, b, "");
  }

  void add_dot_product(const NumberType& a, const NumberType& b) {
    add_function("pure", "dot_product", result_type(a, b), "r = dot_product(a, b)", a, &b, "(:)");
  }

  /// Adds fpm_matmul for two matrices, and for a matrix and a vector in either order.
  void add_matrix_product(const NumberType& a) {
    for (const auto& [left, right, result] :
         {std::array{":,:", ":,:", "size(a,1),size(b,2)"}, std::array{":,:", ":", "size(a,1)"},
          std::array{":", ":,:", "size(b,2)"}}) {
      const std::string name =
          fmt::format("fpm_matmul_{}_{}{}", a.name, std::strlen(left), std::strlen(right));
      interfaces_ +=
          fmt::format("interface fpm_matmul\nmodule procedure {}\nend interface\n", name);
      procedures_ += fmt::format(
          "pure function {0}(a, b) result(r)\n{1}, intent(in) :: a({2}), b({3})\n{1} :: r({4})\n"
          "r = matmul(a, b)\nend function\n",
          name, a.declaration, left, right, result);
    }
  }

  /// Adds fpm_pow for integer exponents. It has a case for each small exponent, because a compiler
  /// expands a constant power into multiplications in an order of its own choice.
  void add_whole_power(const NumberType& a) {
    const bool is_common = a.family == 1 && a.kind <= 8;
    std::string body = "select case (b)\n";
    for (int n = is_common ? -8 : 2; n <= (is_common ? 12 : 3); ++n) {
      body += fmt::format("case ({0})\nr = a**({0})\n", n);
    }
    add_function("elemental", "pow", a.declaration, body + "case default\nr = a**b\nend select", a,
                 number_types.data(), "");
  }

  [[nodiscard]] std::string text() const {
    return R"(module fpm_pins
interface
pure integer(4) function fpm_is_on(id) bind(c)
integer(4), value :: id
end function
end interface
)" + interfaces_ +
           "contains\n" + procedures_ + "end module\n";
  }

 private:
  void add_function(const char* prefix, const std::string& generic, const std::string& result,
                    const std::string& body, const NumberType& a, const NumberType* b,
                    const char* shape) {
    const std::string name = fmt::format("fpm_{}_{}{}", generic, a.name, b ? b->name : "");
    interfaces_ +=
        fmt::format("interface fpm_{}\nmodule procedure {}\nend interface\n", generic, name);
    // An argument that is passed by reference is evaluated even where `merge` does not choose it.
    const char* passing = *shape == 0 ? "value" : "intent(in)";
    procedures_ += fmt::format("{} function {}(a{}) result(r)\n{}, {} :: a{}\n", prefix, name,
                               b ? ", b" : "", a.declaration, passing, shape);
    if (b) procedures_ += fmt::format("{}, {} :: b{}\n", b->declaration, passing, shape);
    procedures_ += fmt::format("{} :: r\n{}\nend function\n", result, body);
  }

  std::string interfaces_;
  std::string procedures_;
};

}  // namespace

std::string pins_module(bool with_comparisons, bool with_matrix_products,
                        Architecture architecture) {
  ModuleWriter module;
  std::vector<NumberType> types(number_types.begin(), number_types.end());
  // Only x86 has real(10).
  if (architecture != Architecture::x86)
    std::erase_if(types, [](const NumberType& type) { return type.kind == 10; });
  for (const NumberType& a : types) {
    module.add("keep", a.declaration, "a", a);
    module.add("true", "logical", ".true.", a);
    module.add_whole_power(a);
    if (with_matrix_products && a.kind <= 8) module.add_matrix_product(a);
    if (a.family == 1 && with_comparisons) module.add("isnan", "logical", "isnan(a)", a);
    for (const NumberType& b : types) {
      // Skip wide reals with complex numbers: they are rare, and each function adds compile time.
      if (a.family + b.family == 3 && std::max(a.kind, b.kind) > 8) continue;
      if (&a == &b || (a.kind == 8 && a.family == 1) || (b.kind == 8 && b.family == 1)) {
        module.add_dot_product(a, b);
      }
      for (const auto& [symbol, name] : arithmetic_names) {
        module.add(name, result_type(a, b), "a " + symbol + " b", a, &b);
      }
      for (const auto& [symbol, name] : comparison_names) {
        if (!with_comparisons || symbol[0] == '.' || a.family == 2 || b.family == 2) continue;
        module.add(name, "logical", "a " + symbol + " b", a, &b);
      }
    }
  }
  return module.text();
}

}  // namespace fpmatrix::fortran
