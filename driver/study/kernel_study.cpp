#include "driver/study/kernel_study.hpp"

#include "driver/kernel/casebook.hpp"
#include "driver/kernel/discovery.hpp"
#include "driver/results/document.hpp"
#include "driver/study/case_json.hpp"
#include "driver/study/finding_json.hpp"
#include "driver/study/finished_study.hpp"
#include "driver/study/follow_ups.hpp"
#include "driver/study/provenance.hpp"
#include "driver/study/saved_study.hpp"
#include "driver/study/shards.hpp"
#include "driver/study/variant_json.hpp"
#include "driver/study/workplace.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::study {
namespace {

constexpr int largest_sweep_size = 1 << 14;
constexpr int sweep_points = 5;

kernel::InputOptions input_options(const Request& request) {
  if (request.size > kernel::max_size) {
    throw Error("--size {} is past the limit of {}", request.size, kernel::max_size);
  }
  kernel::InputOptions options{.seed = request.seed,
                               .timeout_seconds = request.timeout_seconds,
                               .given = request.given_inputs,
                               .compiler_launcher = request.compiler_launcher};
  const Strings& names = kernel::distribution_names();
  if (const auto name = std::find(names.begin(), names.end(), request.distribution);
      name != names.end()) {
    options.distribution = static_cast<Distribution>(name - names.begin());
  }
  return options;
}

/// Those that were asked for and that some planned back end has.
std::vector<const host_ref::Precision*> chosen_precisions(const Request& request,
                                                          const Setting& setting) {
  std::set<std::string> asked;
  for (const std::string& name : listed(request.precisions)) {
    asked.insert(host_ref::precision_named(name).name);
  }
  std::vector<const host_ref::Precision*> chosen;
  for (const host_ref::Precision& precision : host_ref::precisions()) {
    const bool available =
        std::any_of(setting.plan.begin(), setting.plan.end(),
                    [&](auto& planned) { return setting.backends.of(planned).has(precision); });
    if (asked.contains(precision.name) && !available) {
      throw Error("no compiler in the plan has precision {}: it needs nvcc", precision.name);
    }
    if (available && (asked.empty() || asked.contains(precision.name)))
      chosen.push_back(&precision);
  }
  return chosen;
}

/// A part of the saved study, or null.
const Json& saved_work(const Request& request, const char* key) {
  static const Json none;
  return request.is_resumed() ? request.saved.at("work").at(key) : none;
}

std::vector<kernel::KernelFile> kernels_of(const Request& request) {
  if (!request.is_resumed()) return kernel::find_kernels(request.inputs, listed(request.kernels));
  std::vector<kernel::KernelFile> kernels;
  for (const auto& entry : saved_work(request, "kernels").items()) {
    const Json& it = entry.value();
    kernels.push_back({entry.key(), it.at(0).get<std::string>(), it.at(1), it.at(2)});
  }
  return kernels;
}

Means means_of(const Request& request, const Setting& setting, const fs::path& folder,
               const std::vector<kernel::KernelFile>& kernels) {
  return {request.stage, setting.why_no_builds.empty(), request.compiler_launcher,
          request.is_resumed() ? Stock(request.saved.at("work"), folder) : Stock(),
          request.is_resumed() ? KnownUnits() : KnownUnits(folder, kernels)};
}

class KernelStudy {
 public:
  KernelStudy(const Request& request, const Setting& setting,
              std::vector<kernel::KernelFile> kernels)
      : request_(request),
        setting_(setting),
        options_(input_options(request)),
        precisions_(chosen_precisions(request, setting)),
        kernels_(std::move(kernels)),
        workplace_(request),
        builder_(request.work_folder(), request.jobs),
        casebook_(kernels_, setting.plan.front().compiler(), builder_, options_,
                  saved_work(request, "references")),
        prober_(setting.backends, builder_),
        runner_(builder_.folder(), setting.machine, request.jobs, request.timeout_seconds),
        lab_(setting.backends, prober_, builder_, runner_,
             means_of(request, setting, builder_.folder(), kernels_)) {
    if (request.is_resumed()) prober_.restore(saved_work(request, "probes"));
    if (request.stage == Stage::merge) runner_.only_recall();
  }

  Json run() {
    const kernel::Cases cases = make_cases();
    const auto share = share_of(setting_.plan, request_.shard);
    prober_.probe(share);
    Requests requests;
    for (const plan::Configuration& configuration : share) {
      plan_.push_back(prober_.supported(configuration));
      requests[plan_.back()] = cases_for(configuration, cases);
    }
    lab_.observe(requests, "matrix");
    lab_.time(requests);
    lab_.replay(requests, plan_.front(), is_shard() && has_replays());
    for (const kernel::Case* instance : cases) studies_.push_back(begin_case(*instance));
    FollowUps follow_ups(request_, setting_, prober_, lab_, studies_);
    follow_ups.attribute();
    if (request_.given_inputs.empty()) sweep_sizes();
    // The merge sees all variants together, and may take another way back than one shard did.
    if (is_shard() || request_.stage == Stage::build_only) follow_ups.make_likely_ones();
    if (lab_.had_trouble()) {
      lab_.units().forget();
    } else {
      lab_.units().save();
    }
    if (is_to_be_saved(request_)) save_for_later(follow_ups);
    return request_.stage == Stage::build_only ? Json() : save();
  }

  [[nodiscard]] const build::Builder& builder() const { return builder_; }
  [[nodiscard]] bool had_trouble() const { return lab_.had_trouble(); }

 private:
  [[nodiscard]] bool is_shard() const { return request_.shard.count > 0; }

  [[nodiscard]] bool has_replays() const {
    return std::any_of(setting_.plan.begin(), setting_.plan.end(),
                       [](auto& planned) { return planned.axis_set().replayed; });
  }

  /// Whether every variant but the baseline is a library's.
  [[nodiscard]] bool has_only_routines() const {
    const auto is_library = [&](auto& planned) {
      return !setting_.backends.of(planned).serves({});
    };
    return setting_.plan.size() > 1 &&
           std::all_of(setting_.plan.begin() + 1, setting_.plan.end(), is_library);
  }

  /// Among libraries, a case that the baseline alone would run is left out.
  bool is_compared(const kernel::KernelFile& kernel, const host_ref::Precision& precision) {
    return !has_only_routines() ||
           std::any_of(setting_.plan.begin() + 1, setting_.plan.end(), [&](auto& planned) {
             const backend::Backend& backend = setting_.backends.of(planned);
             return backend.has(precision) &&
                    backend.serves(casebook_.shape(kernel, request_.size).routine);
           });
  }

  kernel::Cases make_cases() {
    std::vector<kernel::Casebook::Wanted> wanted;
    for (const kernel::KernelFile& kernel : kernels_) {
      for (const host_ref::Precision* precision : precisions_) {
        if (precision->is_mixed() && !casebook_.shape(kernel, request_.size).accumulates) continue;
        if (is_compared(kernel, *precision)) wanted.push_back({&kernel, precision, request_.size});
      }
    }
    if (wanted.empty() && has_only_routines()) {
      throw Error(
          "the plan's back ends have none of these kernels: they compute only standard "
          "routines, such as gemv, in f32 and f64");
    }
    if (wanted.empty())
      throw Error("f32-acc64 needs a kernel whose run() takes an accumulator type");
    return casebook_.make(wanted);
  }

  [[nodiscard]] kernel::Cases cases_for(const plan::Configuration& configuration,
                                        kernel::Cases cases) const {
    const auto limit = setting_.precision_limits.find(configuration);
    if (limit == setting_.precision_limits.end()) return cases;
    std::erase_if(cases, [&](const kernel::Case* instance) {
      return !contains(limit->second, instance->precision->name);
    });
    return cases;
  }

  /// The case's baseline is the first variant that ran it, or failing that, that has it.
  [[nodiscard]] CaseStudy begin_case(const kernel::Case& instance) const {
    CaseStudy study{&instance,
                    {plan_.front(), instance.uses, instance.precision->data.significand_bits}};
    for (const plan::Configuration& configuration : plan_) {
      const auto seen = lab_.seen(configuration, instance);
      if (!seen) continue;
      if (study.subject.seen.empty() || (study.groups.empty() && !seen->result.empty())) {
        study.subject.baseline = configuration;
      }
      study.variants.push_back(configuration);
      study.subject.seen.emplace(configuration, *seen);
      if (seen->result.empty()) continue;
      auto group = std::find_if(study.groups.begin(), study.groups.end(),
                                [&](const Group& other) { return other.result == seen->result; });
      if (group == study.groups.end()) group = study.groups.insert(group, {seen->result});
      group->variants.push_back(configuration);
    }
    return study;
  }

  /// For kernels whose `n` grows with the size, in float and double.
  void sweep_sizes() {
    const int top = std::min(4 * request_.size, largest_sweep_size);
    std::vector<kernel::Casebook::Wanted> wanted;
    std::vector<CaseStudy*> owners;
    for (CaseStudy& study : studies_) {
      const kernel::Case& instance = *study.instance;
      // References are evaluated with the build, so that the run needs no MPFR.
      if (study.groups.empty() && request_.stage != Stage::build_only) continue;
      if (!contains(Strings{"f32", "f64"}, instance.precision->name)) continue;
      std::map<int, int> size_by_n;
      for (int k = 0, size = top; k < sweep_points && size > 0; ++k, size /= 4) {
        if (const auto n = casebook_.length(*instance.kernel, size)) size_by_n[*n] = size;
      }
      if (size_by_n.size() < 2) continue;
      for (const auto& [n, size] : size_by_n) {
        wanted.push_back({instance.kernel, instance.precision, size});
        owners.push_back(&study);
      }
    }
    Requests requests;
    const kernel::Cases made = casebook_.make(wanted);
    for (std::size_t k = 0; k < made.size(); ++k) {
      owners[k]->sweep.push_back(made[k]);
      for (const Group& group : owners[k]->groups)
        requests[group.variants.front()].push_back(made[k]);
    }
    lab_.observe(requests, "other sizes");
  }

  void save_for_later(const FollowUps& follow_ups) const {
    Json work = lab_.stock().saved_with(lab_.variants());
    for (const kernel::KernelFile& kernel : kernels_) {
      work["kernels"][kernel.name] = {kernel.path, kernel.source, kernel.bundle};
    }
    work["references"] = casebook_.saved();
    work["probes"] = prober_.saved();
    work.update(follow_ups.unfinished());
    save_study(request_, setting_, casebook_.sources(), std::move(work));
  }

  Json save() const {
    Json asked = {{"input", "kernels"},
                  {"matrix", setting_.matrix_name},
                  {"size", request_.size},
                  {"seed", request_.seed},
                  {"timeout_seconds", request_.timeout_seconds}};
    if (!request_.distribution.empty()) asked["distribution"] = request_.distribution;
    const auto& commands = builder_.commands_run();
    asked["compiles"] = 0;
    for (const auto& [extension, count] : commands) {
      if (contains(Strings{".o", ".ptx", ".so"}, extension))
        asked["compiles"] = asked["compiles"].get<int>() + count;
    }
    Json document = results::begin_document(asked, setting_.machine, plan_, prober_.verdicts());
    const ListingFolder listings(request_.output, lab_, request_.jobs);
    document["variants"] = variants_json(lab_, plan_, setting_.backends, listings);
    for (const kernel::KernelFile& kernel : kernels_) {
      document["kernels"].push_back({{"name", kernel.name},
                                     {"file", kernel.shown_path()},
                                     {"source", kernel.source},
                                     {"digest", casebook_.source_digest(kernel)}});
    }
    std::vector<Json> cases(studies_.size());
    parallel_for(cases.size(), request_.jobs,
                 [&](std::size_t k) { cases[k] = case_json(studies_[k], lab_, runner_); });
    document["cases"] = std::move(cases);
    add_findings(document, studies_, request_);
    add_provenance(document, request_, setting_);
    results::save(document, request_.output);
    listings.remove_stale();
    return document;
  }

  const Request& request_;
  const Setting& setting_;
  kernel::InputOptions options_;
  std::vector<const host_ref::Precision*> precisions_;
  std::vector<kernel::KernelFile> kernels_;
  Workplace workplace_;
  build::Builder builder_;
  kernel::Casebook casebook_;
  backend::FlagProber prober_;
  run::JobRunner runner_;
  Lab lab_;
  std::vector<plan::Configuration> plan_;
  std::vector<CaseStudy> studies_;
};

}  // namespace

Json study_kernels(const Request& request, const Setting& setting) {
  std::vector<kernel::KernelFile> kernels = kernels_of(request);
  const FinishedStudy finished(request, setting, kernels);
  if (Json document = finished.recall(); !document.is_null()) return document;
  KernelStudy study(request, setting, std::move(kernels));
  Json document = study.run();
  if (!document.is_null() && !study.had_trouble()) finished.remember(document, study.builder());
  return document;
}

}  // namespace fpmatrix::study
