#include "driver/study/setup.hpp"

#include <fmt/format.h>

#include "driver/study/resuming.hpp"
#include "driver/subject/backend/steps.hpp"
#include "driver/toolchain/optional.hpp"
#include "driver/toolchain/program_names.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {
namespace {

/// Returns the family or compiler id that `name` refers to. A compiler or BLAS library that was not
/// discovered automatically is added to `compilers`.
std::string resolve_compiler(const std::string& name, std::vector<toolchain::Compiler>& compilers) {
  for (const toolchain::Compiler& known : compilers) {
    if (known.family == lower_case(name) || known.id == lower_case(name)) return lower_case(name);
  }
  const bool is_blas = toolchain::names_library(name);
  toolchain::Compiler named =
      is_blas ? toolchain::identify_blas(name) : toolchain::identify_compiler(name);
  if (!named.problem.empty()) throw Error("{}", named.problem);
  if (named.is_cross()) {
    throw Error(
        "{} builds for another processor; use it with explain, or study with --matrix aarch64",
        name);
  }
  if (!is_blas && named.traits().compiles(toolchain::Language::cxx) &&
      !toolchain::names_mpi_wrapper(name) && toolchain::read_program_name(named.path.filename()))
    named = toolchain::sibling(named, toolchain::Language::cxx);
  for (const toolchain::Compiler& known : compilers) {
    if (known.identity == named.identity) return known.id;
  }
  const auto taken = [&](const toolchain::Compiler& known) { return known.id == named.id; };
  const std::string first_id = named.id;
  for (int copy = 2; std::any_of(compilers.begin(), compilers.end(), taken); ++copy) {
    named.id = fmt::format("{}-{}", first_id, copy);
  }
  return compilers.emplace_back(named).id;
}

/// Adds the optional back ends that the request names, or otherwise those that its matrix names. A
/// missing one is an Error if the request names it, and otherwise only a note.
void add_optional_backends(const StudyRequest& request, const plan::Matrix& matrix,
                           std::vector<toolchain::Compiler>& compilers) {
  Strings names = listed(request.compilers);
  const bool names_blas = std::any_of(names.begin(), names.end(), toolchain::names_library);
  append(names, request.variants);
  const bool required = !names.empty() && !names_blas;
  if (names.empty()) {
    for (const plan::Block& block : matrix.blocks) append(names, block.compilers);
  }
  for (const std::string& missing : toolchain::add_optional(names, compilers)) {
    if (required) throw Error("{}", missing);
    fmt::print(stderr, "fpmatrix: note: {}\n", missing);
  }
}

}  // namespace

StudySetup::StudySetup(const StudyRequest& request) : backends(machine) {
  if (request.is_resumed()) {
    restore_setup(request, *this);
    return;
  }
  const plan::Matrix matrix =
      plan::load_matrix(request.matrix.empty() ? "default" : request.matrix, plan::catalog());
  plan::Selection selection{.axes = plan::parse_axis_filters(request.axes, plan::catalog()),
                            .variants = request.variants};
  compilers = toolchain::discover_compilers();
  add_optional_backends(request, matrix, compilers);
  for (const std::string& name : listed(request.compilers)) {
    selection.compilers.push_back(resolve_compiler(name, compilers));
  }
  matrix_name = request.variants.empty() ? matrix.name : "named variants";
  plan = plan::make_plan(matrix, selection, compilers, plan::catalog());
  selected = selection;
  if (request.precisions.empty()) {
    precision_limits = plan::precision_limits(matrix, selection, compilers, plan::catalog());
  }
  if (request.shard.count > std::ssize(plan)) {
    throw Error("--shard: {} cannot fill {} shards", counted(plan.size(), "variant"),
                request.shard.count);
  }
  machine = toolchain::probe_machine(request.launcher);
  machine.target_sm = request.target_sm;
  if (request.stage != Stage::build_only || machine.target_sm != 0) return;
  machine.target_sm = backend::native_sm(machine);
  const auto is_for_gpu = [](const auto& planned) { return planned.compiler().on_gpu; };
  if (!machine.gpu && std::any_of(plan.begin(), plan.end(), is_for_gpu)) {
    fmt::print(stderr, "fpmatrix: note: CUDA variants will run only on an sm_{}; see --gpu\n",
               machine.target_sm);
  }
}

}  // namespace fpmatrix::study
