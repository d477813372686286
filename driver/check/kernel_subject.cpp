#include "driver/check/kernel_subject.hpp"

#include "driver/kernel/casebook.hpp"
#include "driver/kernel/discovery.hpp"
#include "driver/study/lab.hpp"
#include "driver/study/setting.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::check {
namespace {

std::string case_name(const kernel::Case& instance) {
  return instance.kernel->name + " " + instance.precision->name;
}

/// A line for each item. Decisions are integers, so that no budget lets one flip.
Strings item_lines(const kernel::Case& instance, const std::vector<long double>& values) {
  const host_ref::DecisionMask& decisions = instance.shape.decisions;
  const int decimals = digits_for(instance.precision->data) - 1;
  Strings lines;
  Strings item;
  for (const long double value : values) {
    item.push_back(decisions[item.size()] ? fmt::format("{:.0f}", value)
                                          : fmt::format("{:.{}e}", value, decimals));
    if (item.size() == decisions.size()) lines.push_back(join(std::exchange(item, {}), " "));
  }
  return lines;
}

class KernelSubject : public Subject {
 public:
  KernelSubject(study::Request request, const fs::path& scratch, Survey& survey)
      : request_(std::move(request)),
        survey_(survey),
        kernels_(kernel::find_kernels(request_.inputs, study::listed(request_.kernels))),
        setting_(request_),
        builder_(scratch / "kernels", request_.jobs),
        casebook_(kernels_, setting_.plan.front().compiler(), builder_,
                  {.timeout_seconds = request_.timeout_seconds,
                   .compiler_launcher = request_.compiler_launcher}),
        prober_(setting_.backends, builder_),
        runner_(builder_.folder(), setting_.machine, request_.jobs, request_.timeout_seconds),
        lab_(setting_.backends, prober_, builder_, runner_,
             {.compiler_launcher = request_.compiler_launcher}) {
    survey_.disown(builder_.folder());
    survey_.disown(resource_path("kernels/include"));
    std::vector<kernel::Casebook::Wanted> wanted;
    for (const kernel::KernelFile& kernel : kernels_) {
      if (!kernel.is_built_in()) survey_.claim(fs::absolute(kernel.path).parent_path());
      for (const std::string& name : study::listed(request_.precisions)) {
        const host_ref::Precision& precision = host_ref::precision_named(name);
        if (precision.is_mixed() && !casebook_.shape(kernel, request_.size).accumulates) continue;
        wanted.push_back({&kernel, &precision, request_.size});
      }
    }
    cases_ = casebook_.make(wanted);
    survey_.add_fact("size", std::to_string(request_.size));
  }

  [[nodiscard]] std::string kind() const override { return "kernels"; }

  std::string enrol(const std::string& build) override { return build; }

  [[nodiscard]] std::map<std::string, host_ref::Format> formats() const override {
    std::map<std::string, host_ref::Format> known;
    for (const kernel::Case* instance : cases_) {
      known.emplace(case_name(*instance), instance->precision->data);
    }
    return known;
  }

  Observation observe(const std::string& build, bool repeat) override {
    plan::Configuration variant = plan::parse_variant(build, setting_.compilers, plan::catalog());
    prober_.probe({variant});
    variant = prober_.supported(variant);
    survey_.add_machine(setting_.machine, variant.compiler().on_gpu, false);
    lab_.observe({{variant, cases_}}, "kernels");
    if (repeat) lab_.time({{variant, cases_}});
    const study::Variant& made = lab_.variant(variant);
    const plan::Flags flags = setting_.backends.of(variant).flags(variant);
    Observation seen{
        {build, variant.compiler().family, variant.compiler().banner, {}, flags.compile}};
    for (const std::string& flag : flags.link) {
      if (!contains(seen.record.flags, flag)) seen.record.flags.push_back(flag);
    }
    std::vector<fs::path> depfiles;
    for (const study::Binary& binary : made.binaries) {
      depfiles.emplace_back(binary.compiled.string() + ".d");
    }
    seen.record.headers = survey_.add_headers(depfiles);
    for (const auto& [instance, result] : made.observations) add_case(*instance, result, seen);
    if (seen.record.outputs.empty() && seen.failure.empty()) {
      throw Error("{} has none of these kernels in these precisions", build);
    }
    return seen;
  }

  Observation observe_recorded(const Record& then, const Record& /*now*/) override {
    Observation seen = observe(then.name, false);
    if (seen.record.version != then.version || seen.record.flags != then.flags) {
      throw Error("{} is now {} with {}", then.name, seen.record.version,
                  shell_join(seen.record.flags));
    }
    return seen;
  }

  void explain_builds(const Record& then, const Record& now, const Holds& /*as_then*/,
                      const Holds& /*as_now*/, Outcome& outcome) override {
    Strings words{"fpmatrix", "study"};
    append(words, request_.inputs);
    for (const std::string& name : request_.kernels) append(words, {"--kernel", name});
    append(words, {"--variant", then.name, "--variant", now.name});
    outcome.notes.push_back("for the mechanisms and instructions, run " + shell_join(words));
  }

 private:
  void add_case(const kernel::Case& instance, const run::Observation& result, Observation& seen) {
    const std::string name = case_name(instance);
    if (result.status == run::Status::ran) {
      seen.record.outputs[name] = item_lines(instance, runner_.output(instance, result.result));
    } else if (result.status >= run::Status::crashed) {
      seen.failure = fmt::format("{}: {}", name, result.reason);
    } else {
      throw Error("{} cannot run {}: {}", seen.record.name, name, result.reason);
    }
  }

  study::Request request_;
  Survey& survey_;
  std::vector<kernel::KernelFile> kernels_;
  study::Setting setting_;
  build::Builder builder_;
  kernel::Casebook casebook_;
  backend::FlagProber prober_;
  run::JobRunner runner_;
  study::Lab lab_;
  kernel::Cases cases_;
};

}  // namespace

std::unique_ptr<Subject> kernel_subject(study::Request request, const fs::path& scratch,
                                        Survey& survey) {
  if (request.size > kernel::max_size) {
    throw Error("--size {} is past the limit of {}", request.size, kernel::max_size);
  }
  if (request.precisions.empty()) request.precisions = {"f32", "f64"};
  return std::make_unique<KernelSubject>(std::move(request), scratch, survey);
}

}  // namespace fpmatrix::check
