#include "driver/study/setting.hpp"

#include <fmt/format.h>

namespace fpmatrix::study {
namespace {

/// The family or id that `name` stands for. A program that was not found by itself is added.
std::string resolve_compiler(const std::string& name, std::vector<probe::Compiler>& compilers) {
  for (const probe::Compiler& known : compilers) {
    if (known.family == lower_case(name) || known.id == lower_case(name)) return lower_case(name);
  }
  probe::Compiler named = probe::identify_compiler(name);
  for (const probe::Compiler& known : compilers) {
    if (known.identity == named.identity) return known.id;
  }
  const auto taken = [&](const probe::Compiler& known) { return known.id == named.id; };
  for (int copy = 2; std::any_of(compilers.begin(), compilers.end(), taken); ++copy) {
    named.id = fmt::format("{}-{}-{}", named.family, named.major(), copy);
  }
  return compilers.emplace_back(named).id;
}

}  // namespace

Setting::Setting(const Request& request) : backends(machine) {
  const plan::Matrix matrix = plan::load_matrix(request.matrix, plan::catalog());
  plan::Selection selection{.axes = plan::parse_axis_filters(request.axes, plan::catalog()),
                            .variants = request.variants};
  compilers = probe::discover_compilers();
  for (const std::string& name : listed(request.compilers)) {
    selection.compilers.push_back(resolve_compiler(name, compilers));
  }
  matrix_name = request.variants.empty() ? matrix.name : "named variants";
  plan = plan::make_plan(matrix, selection, compilers, plan::catalog());
  if (request.precisions.empty()) {
    precision_limits = plan::precision_limits(matrix, selection, compilers, plan::catalog());
  }
  machine = probe::probe_machine();
}

}  // namespace fpmatrix::study
