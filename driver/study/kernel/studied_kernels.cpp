#include "driver/study/kernel/studied_kernels.hpp"

#include "driver/study/kernel/case_json.hpp"
#include "driver/study/kernel/finding_json.hpp"
#include "driver/study/kernel/finished_study.hpp"
#include "driver/study/kernel/variant_json.hpp"
#include "driver/study/shards.hpp"
#include "driver/study/study.hpp"
#include "driver/subject/kernel/case_factory.hpp"
#include "driver/subject/kernel/discovery.hpp"
#include "support/error.hpp"
#include "support/minimise.hpp"
#include "support/parallel.hpp"

namespace fpmatrix::study {
namespace {

constexpr int largest_sweep_size = 1 << 14;
constexpr int sweep_points = 5;

kernel::InputOptions input_options(const StudyRequest& request) {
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

/// Returns the requested precisions, or by default all that a planned back end supports. Throws
/// Error if no planned back end supports a requested one.
std::vector<const host_ref::Precision*> chosen_precisions(const StudyRequest& request,
                                                          const StudySetup& setup) {
  std::set<std::string> asked;
  for (const std::string& name : listed(request.precisions)) {
    asked.insert(host_ref::precision_named(name).name);
  }
  std::vector<const host_ref::Precision*> chosen;
  for (const host_ref::Precision& precision : host_ref::precisions()) {
    const bool available = std::any_of(setup.plan.begin(), setup.plan.end(), [&](auto& planned) {
      return setup.backends.of(planned).has(precision);
    });
    if (asked.contains(precision.name) && !available) {
      throw Error("no compiler in the plan has precision {}: it needs {}", precision.name,
                  precision.name == "f80" ? "a compiler for an x86 host" : "nvcc");
    }
    if (available && (asked.empty() || asked.contains(precision.name)))
      chosen.push_back(&precision);
  }
  return chosen;
}

/// Returns a key of the saved study's `work`, or null if the study is not resumed.
const Json& saved_part(const StudyRequest& request, const char* key) {
  static const Json none;
  return request.is_resumed() ? request.saved.at("work").at(key) : none;
}

std::vector<kernel::KernelFile> kernels_of(const StudyRequest& request) {
  if (!request.is_resumed()) return kernel::find_kernels(request.inputs, listed(request.kernels));
  std::vector<kernel::KernelFile> kernels;
  for (const auto& entry : saved_part(request, "kernels").items()) {
    const Json& it = entry.value();
    kernels.push_back({entry.key(), it.at(0).get<std::string>(), it.at(1), it.at(2)});
  }
  return kernels;
}

experiment::KernelExperimentOptions experiment_options(
    const StudyRequest& request, const StudySetup& setup, const fs::path& folder,
    const std::vector<kernel::KernelFile>& kernels) {
  return {
      request.stage, setup.why_no_builds.empty(), request.compiler_launcher,
      request.is_resumed() ? experiment::SavedBinaries(request.saved.at("work"), folder)
                           : experiment::SavedBinaries(),
      request.is_resumed() ? experiment::KnownUnits() : experiment::KnownUnits(folder, kernels)};
}

class StudiedKernels : public StudySubject {
 public:
  StudiedKernels(StudyContext& context, std::vector<kernel::KernelFile> kernels,
                 const kernel::InputOptions& inputs,
                 std::vector<const host_ref::Precision*> precisions)
      : request_(context.request),
        setup_(context.setup),
        context_(context),
        precisions_(std::move(precisions)),
        kernels_(std::move(kernels)),
        case_factory_(kernels_, setup_.plan.front().compiler(), context.builder, inputs,
                      saved_part(request_, "references")),
        runner_(context.builder.folder(), setup_.machine, request_.jobs, request_.timeout_seconds),
        experiments_(setup_.backends, context.prober, context.builder, runner_,
                     experiment_options(request_, setup_, context.builder.folder(), kernels_)) {
    if (request_.stage == Stage::merge) runner_.use_cache_only();
  }

  CaseStudies run_matrix(const Variants& plan) override {
    cases_ = make_cases();
    experiment::Requests requests;
    for (const plan::Configuration& planned : share_of(setup_.plan, request_.shard)) {
      requests[context_.prober.supported(planned)] = cases_for(planned, cases_);
    }
    experiments_.observe(requests, "matrix");
    experiments_.time(requests);
    experiments_.replay(requests, plan.front(), request_.shard.count > 0 && has_replays());
    CaseStudies studies;
    for (const kernel::Case* instance : cases_) {
      studies.push_back(
          {instance->symbol(),
           {plan.front(), instance->uses, instance->precision->data.significand_bits}});
    }
    return studies;
  }

  void run_follow_ups(const WantedCases& wanted, const std::string& label) override {
    experiment::Requests requests;
    for (const auto& [variant, indices] : wanted) requests[variant] = select(cases_, indices);
    experiments_.observe(requests, label);
    experiments_.replay(requests, setup_.plan.front());
  }

  [[nodiscard]] std::optional<experiment::Observation> observation(
      const plan::Configuration& variant, std::size_t index) const override {
    return experiments_.seen(variant, *cases_[index]);
  }

  void finish_cases(const CaseStudies& cases) override {
    sweeps_.resize(cases.size());
    if (request_.given_inputs.empty()) sweep_sizes(cases);
  }

  [[nodiscard]] Strings saved_variants(std::size_t index) const override {
    return experiments_.saved_binaries().variants_for(*cases_[index]);
  }

  [[nodiscard]] bool needs_builds_ahead(const plan::Configuration& variant,
                                        std::size_t index) const override {
    const kernel::Status status =
        experiments_.variant(variant).observations.at(cases_[index]).status;
    return status ==
           (request_.stage == Stage::build_only ? kernel::Status::built : kernel::Status::ran);
  }

  [[nodiscard]] Json settings() const override {
    Json asked = {{"input", "kernels"},
                  {"matrix", setup_.matrix_name},
                  {"size", request_.size},
                  {"seed", request_.seed},
                  {"timeout_seconds", request_.timeout_seconds}};
    if (!request_.distribution.empty()) asked["distribution"] = request_.distribution;
    int compiles = 0;
    for (const auto& [extension, count] : context_.builder.commands_run()) {
      if (contains(Strings{".o", ".ptx", ".so"}, extension)) compiles += count;
    }
    asked["compiles"] = compiles;
    return asked;
  }

  void describe(const Variants& plan, const CaseStudies& cases, Json& document) override {
    listings_.emplace(request_.output, experiments_, request_.jobs);
    document["variants"] = variants_json(experiments_, plan, setup_.backends, *listings_);
    for (const kernel::KernelFile& kernel : kernels_) {
      document["kernels"].push_back({{"name", kernel.name},
                                     {"file", kernel.shown_path()},
                                     {"source", kernel.source},
                                     {"digest", case_factory_.source_digest(kernel)}});
    }
    std::vector<KernelCase> finished;
    for (const CaseStudy& study : cases)
      finished.push_back({study, cases_[study.index], sweeps_[study.index]});
    std::vector<Json> entries(cases.size());
    parallel_for(entries.size(), request_.jobs, [&](std::size_t k) {
      entries[k] = case_json(finished[k], experiments_, runner_, context_.prober);
    });
    document["cases"] = std::move(entries);
    add_findings(document, finished, request_);
  }

  [[nodiscard]] Json saved_work() const override {
    Json work = experiments_.saved_binaries().saved_with(experiments_.variants());
    for (const kernel::KernelFile& kernel : kernels_) {
      work["kernels"][kernel.name] = {kernel.path, kernel.source, kernel.bundle};
    }
    work["references"] = case_factory_.saved();
    return work;
  }

  [[nodiscard]] SourceDigests sources() const override { return case_factory_.sources(); }

  /// Updates the caches and removes stale listings after the study. Returns false if any build,
  /// listing or run failed.
  bool tidy_up() {
    if (listings_) listings_->remove_stale();
    if (experiments_.had_failure()) {
      experiments_.units().forget();
    } else {
      experiments_.units().save();
    }
    return !experiments_.had_failure();
  }

 private:
  [[nodiscard]] bool has_replays() const {
    return std::any_of(setup_.plan.begin(), setup_.plan.end(),
                       [](auto& planned) { return planned.axis_set().replayed; });
  }

  /// Returns whether every variant except the baseline calls a library.
  [[nodiscard]] bool has_only_routines() const {
    const auto is_library = [&](auto& planned) { return !setup_.backends.of(planned).serves({}); };
    return setup_.plan.size() > 1 &&
           std::all_of(setup_.plan.begin() + 1, setup_.plan.end(), is_library);
  }

  /// Returns false if the plan compares libraries and only the baseline could run the case.
  bool is_compared(const kernel::KernelFile& kernel, const host_ref::Precision& precision) {
    return !has_only_routines() ||
           std::any_of(setup_.plan.begin() + 1, setup_.plan.end(), [&](auto& planned) {
             const backend::Backend& backend = setup_.backends.of(planned);
             return backend.has(precision) &&
                    backend.serves(case_factory_.shape(kernel, request_.size).routine);
           });
  }

  kernel::Cases make_cases() {
    std::vector<kernel::CaseFactory::Wanted> wanted;
    for (const kernel::KernelFile& kernel : kernels_) {
      for (const host_ref::Precision* precision : precisions_) {
        if (precision->is_mixed() && !case_factory_.shape(kernel, request_.size).accumulates)
          continue;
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
    return case_factory_.make(wanted);
  }

  [[nodiscard]] kernel::Cases cases_for(const plan::Configuration& configuration,
                                        kernel::Cases cases) const {
    const auto limit = setup_.precision_limits.find(configuration);
    if (limit == setup_.precision_limits.end()) return cases;
    std::erase_if(cases, [&](const kernel::Case* instance) {
      return !contains(limit->second, instance->precision->name);
    });
    return cases;
  }

  /// Runs each f32 and f64 case at other sizes, if the kernel's `n` grows with the size.
  void sweep_sizes(const CaseStudies& studies) {
    const int top = std::min(4 * request_.size, largest_sweep_size);
    std::vector<kernel::CaseFactory::Wanted> wanted;
    std::vector<const CaseStudy*> owners;
    for (const CaseStudy& study : studies) {
      const kernel::Case& instance = *cases_[study.index];
      // --build-only has no results yet, but computes the references so that the run needs no MPFR.
      if (study.groups.empty() && request_.stage != Stage::build_only) continue;
      if (!contains(Strings{"f32", "f64"}, instance.precision->name)) continue;
      std::map<int, int> size_by_n;
      for (int k = 0, size = top; k < sweep_points && size > 0; ++k, size /= 4) {
        if (const auto n = case_factory_.length(*instance.kernel, size)) size_by_n[*n] = size;
      }
      if (size_by_n.size() < 2) continue;
      for (const auto& [n, size] : size_by_n) {
        wanted.push_back({instance.kernel, instance.precision, size});
        owners.push_back(&study);
      }
    }
    experiment::Requests requests;
    const kernel::Cases made = case_factory_.make(wanted);
    for (std::size_t k = 0; k < made.size(); ++k) {
      sweeps_[owners[k]->index].push_back(made[k]);
      for (const Group& group : owners[k]->groups)
        requests[group.variants.front()].push_back(made[k]);
    }
    experiments_.observe(requests, "other sizes");
  }

  const StudyRequest& request_;
  const StudySetup& setup_;
  StudyContext& context_;
  std::vector<const host_ref::Precision*> precisions_;
  std::vector<kernel::KernelFile> kernels_;
  kernel::CaseFactory case_factory_;
  kernel::JobRunner runner_;
  experiment::KernelExperiments experiments_;
  kernel::Cases cases_;
  std::vector<kernel::Cases> sweeps_;  ///< For each case, the same kernel at other sizes.
  std::optional<ListingFolder> listings_;
};

}  // namespace

Json study_kernels(const StudyRequest& request, const StudySetup& setup) {
  std::vector<kernel::KernelFile> kernels = kernels_of(request);
  const FinishedStudy finished(request, setup, kernels);
  if (Json document = finished.cached_results(); !document.is_null()) return document;
  // Check the options before the output folder is touched.
  const kernel::InputOptions inputs = input_options(request);
  std::vector<const host_ref::Precision*> precisions = chosen_precisions(request, setup);
  StudyContext context(request, setup);
  StudiedKernels subject(context, std::move(kernels), inputs, std::move(precisions));
  Json document = run_study(context, subject);
  if (subject.tidy_up() && !document.is_null()) finished.mark_cached(document, context.builder);
  return document;
}

}  // namespace fpmatrix::study
