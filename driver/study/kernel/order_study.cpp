#include "driver/study/kernel/order_study.hpp"

#include "driver/experiment/kernel/kernel_experiments.hpp"
#include "driver/experiment/kernel/order_finder.hpp"
#include "driver/study/setup.hpp"
#include "driver/subject/kernel/case_factory.hpp"
#include "driver/subject/kernel/discovery.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {
namespace {

/// Enough test inputs that a wrong summation tree will not match one element's bits by chance.
constexpr int order_check_inputs = 31;

int size_for(kernel::CaseFactory& case_factory, const kernel::KernelFile& kernel, int length) {
  int low = 1;
  for (int high = kernel::max_size; low < high;) {
    const int middle = (low + high) / 2;
    if (case_factory.length(kernel, middle).value_or(length) < length) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const int reached = case_factory.shape(kernel, low).n;
  if (reached < length || reached > max_order_length) {
    throw Error("kernel {} has no size at which n is from {} to {}", kernel.name, length,
                max_order_length);
  }
  return low;
}

void check_subject(const kernel::KernelFile& kernel, const kernel::Shape& shape,
                   const host_ref::Precision& precision, const backend::Backend& backend,
                   const std::string& variant) {
  if (shape.routine.kind == Standard::none) {
    throw Error("kernel {} declares no .routine, so its terms are not known; try sum, dot or gemv",
                kernel.name);
  }
  if (!backend.serves(shape.routine)) {
    throw Error("{} has no {}; choose another --kernel", variant,
                kernel::routine_names().at(shape.routine.kind));
  }
  if (!backend.has(precision) || (precision.is_mixed() && !shape.accumulates)) {
    throw Error("{} has no {} in {}", variant, kernel.name, precision.name);
  }
}

}  // namespace

OrderAnswer study_order(const StudyRequest& request, int length, int element) {
  if (length > max_order_length) {
    throw Error("--length {} is past the limit of {}", length, max_order_length);
  }
  const host_ref::Precision& precision = host_ref::precision_named(request.precisions.at(0));
  const auto kernels = kernel::find_kernels(request.inputs, request.kernels);
  const StudySetup setup(request);
  plan::Configuration variant =
      plan::parse_variant(request.variants.at(0), setup.compilers, plan::catalog());

  const ScratchFolder scratch;
  build::Builder builder(scratch.path(), request.jobs);
  kernel::CaseFactory case_factory(kernels, setup.plan.front().compiler(), builder,
                                   {.timeout_seconds = request.timeout_seconds});
  check_subject(kernels[0], case_factory.shape(kernels[0], 1), precision,
                setup.backends.of(variant), variant.id());
  const int size = size_for(case_factory, kernels[0], length);
  const long elements = case_factory.shape(kernels[0], size).operands().result_count();
  if (element >= elements) {
    throw Error("--element {}: those of {} are 0 to {}", element, kernels[0].name, elements - 1);
  }
  const kernel::Case& instance = *case_factory.make({{kernels.data(), &precision, size}}).front();

  backend::FlagProber prober(setup.backends, builder);
  prober.probe({variant});
  variant = prober.supported(variant);
  const kernel::JobRunner runner(builder.folder(), setup.machine, request.jobs,
                                 request.timeout_seconds);
  experiment::KernelExperiments experiments(setup.backends, prober, builder, runner);
  experiments.observe({{variant, {&instance}}}, "order");
  const kernel::JobResult& seen = experiments.variant(variant).observations.at(&instance);
  if (seen.status != kernel::Status::ran)
    throw Error("{} cannot run: {}", variant.id(), seen.reason);

  std::vector<experiment::OrderQuery> queries = {
      {experiments.job(experiments.variant(variant), instance), {element}}};
  find_orders(queries, runner, order_check_inputs);
  const experiment::OrderQuery& found = queries.front();
  return {variant.id(),
          kernels[0].name,
          precision.name,
          instance.shape.n,
          element,
          found.varies,
          found.varies ? order::Model{} : *found.model};
}

}  // namespace fpmatrix::study
