#include "driver/study/kernel/case_json.hpp"

#include "driver/study/common_json.hpp"
#include "driver/study/kernel/result_json.hpp"
#include "driver/study/kernel/routine_json.hpp"

namespace fpmatrix::study {
namespace {

using Accuracies = std::map<std::string, host_ref::Accuracy>;

const kernel::JobResult* observation_of(const experiment::KernelExperiments& experiments,
                                        const plan::Configuration& configuration,
                                        const kernel::Case* instance) {
  const auto& observations = experiments.variant(configuration).observations;
  const auto found = observations.find(instance);
  return found == observations.end() ? nullptr : &found->second;
}

Json describe(const KernelCase& study) {
  const kernel::Case& instance = *study.instance;
  const host_ref::Format& format = instance.precision->data;
  Json inputs = Json::array();
  for (const kernel::InputArray& input : instance.shape.inputs) {
    const Distribution distribution = input.values.distribution;
    inputs.push_back(
        {{"name", input.name},
         {"count", input.count},
         {"distribution", kernel::distribution_names()[static_cast<int>(distribution)]}});
    if (distribution == Distribution::uniform)
      inputs.back()["range"] = {input.values.low, input.values.high};
  }
  return {
      {"kernel", instance.kernel->name},
      {"precision", instance.precision->name},
      {"about", instance.shape.about},
      {"format",
       {{"significand_bits", format.significand_bits}, {"exponent_bits", format.exponent_bits}}},
      {"symbol", instance.symbol()},
      {"parameters", parameter_names(instance)},
      {"items", instance.shape.items},
      {"n", instance.shape.n},
      {"elements", instance.shape.output_count()},
      {"inputs", inputs},
      {"input_digest", instance.input_file.stem()},
      {"reference", {{"working_bits", instance.working_bits}, {"unsettled", instance.unsettled}}},
      {"ulp_bin_edges", host_ref::ulp_bin_edges},
      {"baseline", study.subject.baseline.id()},
      {"results", Json::array()}};
}

/// Counts the results of the wrong class, such as NaN, and the wrong decisions. On the frontier,
/// these matter more than any error in ULPs.
long wrong_answers(const host_ref::Accuracy& accuracy) {
  return accuracy.classes.total() + accuracy.wrong_decisions;
}

Accuracies add_results(Json& json, const KernelCase& study, const kernel::JobRunner& runner) {
  Accuracies accuracies;
  if (study.groups.empty()) return accuracies;
  const ErrorMeter meter(*study.instance, runner.output(*study.instance, study.groups[0].result));
  for (const Group& group : study.groups) {
    const std::vector<long double> values = runner.output(*study.instance, group.result);
    const host_ref::Accuracy& accuracy = accuracies[group.result] = meter.accuracy(values);
    const bool is_baseline = &group == study.groups.data();
    json["results"].push_back({{"id", group.result},
                               {"is_baseline", is_baseline},
                               {"variants", ids_of(group.variants)},
                               {"accuracy", meter.accuracy_json(accuracy, values)}});
    if (!is_baseline) json["results"].back()["difference"] = meter.difference_json(values);
  }
  const auto rank = [&](const Group& group) {
    const host_ref::Accuracy& accuracy = accuracies.at(group.result);
    return std::tuple(accuracy.classes.total(), accuracy.mean_ulp, accuracy.wrong_decisions);
  };
  json["closest"] =
      std::min_element(study.groups.begin(), study.groups.end(), [&](auto& a, auto& b) {
        return rank(a) < rank(b);
      })->result;
  return accuracies;
}

/// Adds the run times and the frontier. The frontier lists, fastest first, each variant whose worst
/// error is smaller than that of every faster variant.
void add_timings(Json& json, const KernelCase& study, const Accuracies& accuracies,
                 const experiment::KernelExperiments& experiments) {
  std::multimap<long, std::pair<std::string, const host_ref::Accuracy*>> by_median;
  json["nanoseconds"] = Json::object();
  for (const Group& group : study.groups) {
    for (const plan::Configuration& variant : group.variants) {
      const std::vector<long>& times =
          observation_of(experiments, variant, study.instance)->nanoseconds;
      if (times.empty()) continue;
      const long median = times.at(times.size() / 2);
      json["nanoseconds"][variant.id()] = {times.front(), median, times.back()};
      by_median.emplace(median, std::pair(variant.id(), &accuracies.at(group.result)));
    }
  }
  json["frontier"] = Json::array();
  const host_ref::Accuracy* best = nullptr;
  for (const auto& [median, entry] : by_median) {
    const auto& [id, accuracy] = entry;
    // Skip a variant that has more NaNs or wrong decisions than the baseline, however fast it is.
    if (wrong_answers(*accuracy) > wrong_answers(accuracies.at(study.groups[0].result))) continue;
    if (best != nullptr && accuracy->max_ulp >= best->max_ulp) continue;
    best = accuracy;
    json["frontier"].push_back(id);
  }
}

Json failures_json(const KernelCase& study, const experiment::KernelExperiments& experiments) {
  Json failures = Json::array();
  for (const plan::Configuration& variant : study.variants) {
    const kernel::JobResult* observation = observation_of(experiments, variant, study.instance);
    if (observation == nullptr || observation->status < kernel::Status::failed) continue;
    failures.push_back({{"variant", variant.id()},
                        {"status", kernel::status_name(observation->status)},
                        {"reason", observation->reason}});
  }
  return failures;
}

Json sweep_json(const KernelCase& study, const experiment::KernelExperiments& experiments,
                const kernel::JobRunner& runner) {
  Json json;
  for (const kernel::Case* point : study.sweep) {
    const std::vector<host_ref::ExactElement> exact = point->exact();
    json["n"].push_back(point->shape.n);
    json["bound"].push_back(
        rounded_measure(host_ref::normwise_bound(exact, point->shape.decisions)));
    for (const Group& group : study.groups) {
      const kernel::JobResult* observation =
          observation_of(experiments, group.variants.front(), point);
      Json& error = json["errors"][group.variants.front().id()].emplace_back();
      if (observation == nullptr || observation->status != kernel::Status::ran) continue;
      error = rounded_measure(host_ref::measure_accuracy(point->precision->data,
                                                         runner.output(*point, observation->result),
                                                         exact, point->shape.decisions)
                                  .normwise);
    }
  }
  return json;
}

}  // namespace

Strings parameter_names(const kernel::Case& instance) {
  Strings names;
  for (const kernel::InputArray& input : instance.shape.inputs) names.push_back(input.name);
  names.emplace_back("out");
  return names;
}

Json case_json(const KernelCase& study, const experiment::KernelExperiments& experiments,
               const kernel::JobRunner& runner, const backend::FlagProber& prober) {
  Json json = describe(study);
  add_timings(json, study, add_results(json, study, runner), experiments);
  add_routine(json, study, runner);
  json["failures"] = failures_json(study, experiments);
  json["effects"] = effects_json(study, prober);
  if (!study.sweep.empty()) json["sweep"] = sweep_json(study, experiments, runner);
  return json;
}

}  // namespace fpmatrix::study
