#include "driver/check/kernel_subject.hpp"

#include "driver/experiment/kernel/kernel_experiments.hpp"
#include "driver/numerics/logs/distance.hpp"
#include "driver/study/setup.hpp"
#include "driver/subject/kernel/case_factory.hpp"
#include "driver/subject/kernel/discovery.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::check {
namespace {

std::string case_name(const kernel::Case& instance) {
  return instance.kernel->name + " " + instance.precision->name;
}

/// Returns one line for each item. Decisions are printed as integers, so that no ULP budget
/// tolerates a flipped decision.
Strings item_lines(const kernel::Case& instance, const std::vector<long double>& values) {
  const host_ref::DecisionMask& decisions = instance.shape.decisions;
  const int decimals = logs::digits_for(instance.precision->data) - 1;
  Strings lines;
  Strings item;
  for (const long double value : values) {
    item.push_back(decisions[item.size()] ? fmt::format("{:.0f}", value)
                                          : fmt::format("{:.{}e}", value, decimals));
    if (item.size() == decisions.size()) lines.push_back(join(std::exchange(item, {}), " "));
  }
  return lines;
}

class KernelSubject : public CheckedSubject {
 public:
  KernelSubject(study::StudyRequest request, const fs::path& scratch, InputScanner& scanner)
      : request_(std::move(request)),
        inputs_(scanner),
        kernels_(kernel::find_kernels(request_.inputs, study::listed(request_.kernels))),
        setup_(request_),
        builder_(scratch / "kernels", request_.jobs),
        case_factory_(kernels_, setup_.plan.front().compiler(), builder_,
                      {.timeout_seconds = request_.timeout_seconds,
                       .compiler_launcher = request_.compiler_launcher}),
        prober_(setup_.backends, builder_),
        runner_(builder_.folder(), setup_.machine, request_.jobs, request_.timeout_seconds),
        experiments_(setup_.backends, prober_, builder_, runner_,
                     {.compiler_launcher = request_.compiler_launcher}) {
    inputs_.exclude_folder(builder_.folder());
    inputs_.exclude_folder(resource_path("kernels/include"));
    std::vector<kernel::CaseFactory::Wanted> wanted;
    for (const kernel::KernelFile& kernel : kernels_) {
      if (!kernel.is_built_in()) inputs_.add_user_folder(fs::absolute(kernel.path).parent_path());
      for (const std::string& name : study::listed(request_.precisions)) {
        const host_ref::Precision& precision = host_ref::precision_named(name);
        if (precision.is_mixed() && !case_factory_.shape(kernel, request_.size).accumulates)
          continue;
        wanted.push_back({&kernel, &precision, request_.size});
      }
    }
    cases_ = case_factory_.make(wanted);
    inputs_.add_fact("size", std::to_string(request_.size));
  }

  [[nodiscard]] std::string kind() const override { return "kernels"; }

  std::string add_build(const std::string& build) override { return build; }

  [[nodiscard]] std::map<std::string, host_ref::Format> formats() const override {
    std::map<std::string, host_ref::Format> known;
    for (const kernel::Case* instance : cases_) {
      known.emplace(case_name(*instance), instance->precision->data);
    }
    return known;
  }

  ObservedBuild observe(const std::string& build, bool repeat) override {
    plan::Configuration variant = plan::parse_variant(build, setup_.compilers, plan::catalog());
    prober_.probe({variant});
    variant = prober_.supported(variant);
    inputs_.add_machine(setup_.machine, variant.compiler().on_gpu, false);
    experiments_.observe({{variant, cases_}}, "kernels");
    if (repeat) experiments_.time({{variant, cases_}});
    const experiment::Variant& made = experiments_.variant(variant);
    const plan::Flags flags = setup_.backends.of(variant).flags(variant);
    ObservedBuild seen{
        {build, variant.compiler().family, variant.compiler().banner, {}, flags.compile}};
    for (const std::string& flag : flags.link) {
      if (!contains(seen.record.flags, flag)) seen.record.flags.push_back(flag);
    }
    std::vector<fs::path> depfiles;
    for (const experiment::KernelBinary& binary : made.binaries) {
      depfiles.emplace_back(binary.compiled.string() + ".d");
    }
    seen.record.headers = inputs_.add_headers(depfiles);
    for (const auto& [instance, result] : made.observations) add_case(*instance, result, seen);
    if (seen.record.outputs.empty() && seen.failure.empty()) {
      throw Error("{} has none of these kernels in these precisions", build);
    }
    return seen;
  }

  ObservedBuild observe_recorded(const Record& then, const Record& /*now*/) override {
    ObservedBuild seen = observe(then.name, false);
    if (seen.record.version != then.version || seen.record.flags != then.flags) {
      throw Error("{} is now {} with {}", then.name, seen.record.version,
                  shell_join(seen.record.flags));
    }
    return seen;
  }

  void explain_builds(const Record& then, const Record& now, const ResultPredicate& /*as_then*/,
                      const ResultPredicate& /*as_now*/, CheckOutcome& outcome) override {
    Strings words{"fpmatrix", "study"};
    append(words, request_.inputs);
    for (const std::string& name : request_.kernels) append(words, {"--kernel", name});
    append(words, {"--variant", then.name, "--variant", now.name});
    outcome.notes.push_back("for the mechanisms and instructions, run " + shell_join(words));
  }

 private:
  void add_case(const kernel::Case& instance, const kernel::JobResult& result,
                ObservedBuild& seen) {
    const std::string name = case_name(instance);
    if (result.status == kernel::Status::ran) {
      seen.record.outputs[name] = item_lines(instance, runner_.output(instance, result.result));
    } else if (result.status >= kernel::Status::crashed) {
      seen.failure = fmt::format("{}: {}", name, result.reason);
    } else {
      throw Error("{} cannot run {}: {}", seen.record.name, name, result.reason);
    }
  }

  study::StudyRequest request_;
  InputScanner& inputs_;
  std::vector<kernel::KernelFile> kernels_;
  study::StudySetup setup_;
  build::Builder builder_;
  kernel::CaseFactory case_factory_;
  backend::FlagProber prober_;
  kernel::JobRunner runner_;
  experiment::KernelExperiments experiments_;
  kernel::Cases cases_;
};

}  // namespace

std::unique_ptr<CheckedSubject> kernel_subject(study::StudyRequest request, const fs::path& scratch,
                                               InputScanner& scanner) {
  if (request.size > kernel::max_size) {
    throw Error("--size {} is past the limit of {}", request.size, kernel::max_size);
  }
  if (request.precisions.empty()) request.precisions = {"f32", "f64"};
  return std::make_unique<KernelSubject>(std::move(request), scratch, scanner);
}

}  // namespace fpmatrix::check
