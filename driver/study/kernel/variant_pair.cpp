#include "driver/study/kernel/variant_pair.hpp"

#include "driver/subject/kernel/discovery.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {
namespace {

/// So many items fill the vector loop of any variant.
constexpr int most_items_run = 32;

void append_count(std::string& bytes, std::int32_t count) {
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
}

}  // namespace

VariantPair::VariantPair(const StudyRequest& request)
    : kernels_(kernel::find_kernels(request.inputs, request.kernels)),
      setup_(request),
      builder_(scratch_.path(), request.jobs),
      runner_(builder_.folder(), setup_.machine, request.jobs, request.timeout_seconds) {
  const host_ref::Precision& precision = host_ref::precision_named(request.precisions.at(0));
  backend::FlagProber prober(setup_.backends, builder_);
  for (const std::string& id : request.variants) {
    const plan::Configuration named = plan::parse_variant(id, setup_.compilers, plan::catalog());
    if (!contains(Strings{"host", "cuda"}, named.axis_set().backend) ||
        !setup_.backends.of(named).has(precision))
      throw Error("{} does not compile a kernel's source for this machine in {}", id,
                  precision.name);
    prober.probe({named});
    variants_.push_back(prober.supported(named));
  }
  kernel::CaseFactory factory(kernels_, setup_.plan.front().compiler(), builder_,
                              {.timeout_seconds = request.timeout_seconds});
  const kernel::Shape shape = factory.shape(kernels_[0], request.size);
  space_ = {precision.data, {}, std::min(shape.items, most_items_run), shape.decisions};
  for (const kernel::InputArray& array : shape.inputs)
    space_.arrays.push_back({array.count, array.values});
  if (space_.size() > max_searched_elements) {
    throw Error("{} has {} input elements at --size {}, and the limit of a search is {}",
                kernels_[0].name, space_.size(), request.size, max_searched_elements);
  }
  instance_ = *factory.make({{kernels_.data(), &precision, request.size}}).front();
  for (int item = 0; item < space_.items; ++item) space_.reads.push_back(instance_.reads(item));
  instance_.shape.items = space_.items;
  experiment::KernelExperiments experiments(setup_.backends, prober, builder_, runner_);
  experiments.observe({{variants_[0], {&instance_}}, {variants_[1], {&instance_}}}, "variants");
  for (const plan::Configuration& variant : variants_) {
    const kernel::JobResult& seen = experiments.variant(variant).observations.at(&instance_);
    if (seen.status != kernel::Status::ran)
      throw Error("{} cannot run: {}", variant.id(), seen.reason);
    jobs_.push_back(experiments.job(experiments.variant(variant), instance_));
  }
  instance_.input_file = builder_.folder() / "zeros.in";
  write_file(instance_.input_file, std::string(space_.size() * precision.data.bytes, '\0'));
}

inputs::BothOutputs VariantPair::run(const std::vector<inputs::Edits>& runs) {
  // kernels/runners/job.hpp describes the format.
  std::string bytes;
  for (const inputs::Edits& edits : runs) {
    append_count(bytes, static_cast<std::int32_t>(edits.size()));
    for (const auto& [offset, value] : edits) {
      append_count(bytes, static_cast<std::int32_t>(offset));
      space_.format.encode(value, bytes);
    }
  }
  const fs::path file = builder_.folder() / fmt::format("{}.trials", ++batches_);
  write_file(file, bytes);
  for (kernel::Job& job : jobs_) job.trials = file;
  runner_.run(jobs_);
  fs::remove(file);
  inputs::BothOutputs outputs;
  for (const int side : {0, 1}) {
    const kernel::JobResult& seen = jobs_[side].observation;
    if (seen.status != kernel::Status::ran)
      throw Error("{} fails on inputs within the ranges that the kernel declares: {}",
                  variant(side).id(), seen.reason);
    outputs[side] = runner_.output(instance_, seen.result);
  }
  return outputs;
}

}  // namespace fpmatrix::study
