#include "driver/study/order_study.hpp"

#include "driver/kernel/casebook.hpp"
#include "driver/kernel/discovery.hpp"
#include "driver/study/lab.hpp"
#include "driver/study/order_finder.hpp"
#include "driver/study/setting.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {
namespace {

/// Enough that no wrong tree gives the bits of one element by chance.
constexpr int order_check_inputs = 31;

int size_for(kernel::Casebook& casebook, const kernel::KernelFile& kernel, int length) {
  int low = 1;
  for (int high = kernel::max_size; low < high;) {
    const int middle = (low + high) / 2;
    if (casebook.length(kernel, middle).value_or(length) < length) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const int reached = casebook.shape(kernel, low).n;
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

OrderAnswer study_order(const Request& request, int length, int element) {
  if (length > max_order_length) {
    throw Error("--length {} is past the limit of {}", length, max_order_length);
  }
  const host_ref::Precision& precision = host_ref::precision_named(request.precisions.at(0));
  const auto kernels = kernel::find_kernels(request.inputs, request.kernels);
  const Setting setting(request);
  plan::Configuration variant =
      plan::parse_variant(request.variants.at(0), setting.compilers, plan::catalog());

  const ScratchFolder scratch;
  build::Builder builder(scratch.path(), request.jobs);
  kernel::Casebook casebook(kernels, setting.plan.front().compiler(), builder,
                            {.timeout_seconds = request.timeout_seconds});
  check_subject(kernels[0], casebook.shape(kernels[0], 1), precision, setting.backends.of(variant),
                variant.id());
  const int size = size_for(casebook, kernels[0], length);
  const long elements = casebook.shape(kernels[0], size).operands().result_count();
  if (element >= elements) {
    throw Error("--element {}: those of {} are 0 to {}", element, kernels[0].name, elements - 1);
  }
  const kernel::Case& instance = *casebook.make({{kernels.data(), &precision, size}}).front();

  backend::FlagProber prober(setting.backends, builder);
  prober.probe({variant});
  variant = prober.supported(variant);
  const run::JobRunner runner(builder.folder(), setting.machine, request.jobs,
                              request.timeout_seconds);
  Lab lab(setting.backends, prober, builder, runner);
  lab.observe({{variant, {&instance}}}, "order");
  const run::Observation& seen = lab.variant(variant).observations.at(&instance);
  if (seen.status != run::Status::ran) throw Error("{} cannot run: {}", variant.id(), seen.reason);

  std::vector<OrderInquiry> inquiries = {{lab.job(lab.variant(variant), instance), {element}}};
  find_orders(inquiries, runner, order_check_inputs);
  const OrderInquiry& found = inquiries.front();
  return {variant.id(),
          kernels[0].name,
          precision.name,
          instance.shape.n,
          element,
          found.varies,
          found.varies ? order::Model{} : *found.model};
}

}  // namespace fpmatrix::study
