#include "driver/study/kernel/finding_json.hpp"

#include <cmath>

#include "driver/attribute/effects.hpp"
#include "driver/code/diff_json.hpp"
#include "driver/code/formula.hpp"
#include "driver/study/common_json.hpp"
#include "driver/study/kernel/case_json.hpp"
#include "support/parallel.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::study {
namespace {

/// Returns the view to diff. For CUDA that is PTX, unless ptxas made a fusion that only SASS shows.
code::View view_to_show(const experiment::Code& with, const experiment::Code& without) {
  if (!with.views.contains(code::View::ptx)) return with.views.begin()->first;
  const bool fused_late = !with.late_fusions.empty();
  const auto fused = [](const experiment::Code& side) {
    const code::Instructions& ptx = side.views.at(code::View::ptx);
    return std::count_if(ptx.begin(), ptx.end(),
                         [](auto& i) { return i.operation == code::Operation::fused; });
  };
  const bool both =
      with.views.contains(code::View::sass) && without.views.contains(code::View::sass);
  return both && fused_late && fused(with) == fused(without) ? code::View::sass : code::View::ptx;
}

/// The cache key for one side of a diff: the code, the MXCSR and the x87 control word.
using CodeAndModes = std::tuple<const experiment::Code*, unsigned, unsigned>;

CodeAndModes build_of(const experiment::Observation& seen) {
  return {seen.code.get(), seen.control.mxcsr, seen.control.x87};
}

/// Writes the findings of one case.
class FindingWriter {
 public:
  FindingWriter(const KernelCase& study, const StudyRequest& request)
      : study_(study), kernel_(*study.instance->kernel), request_(request) {}

  Json finding(const attribute::Finding& found) {
    Json json = heading();
    json["result"] = found.result;
    json["baseline"] = study_.subject.baseline.id();
    json["variants"] = ids_of(found.variants);
    json["mechanisms"] = found.undo_path.mechanisms();
    json["status"] = attribute::name_of(found.undo_path.status());
    for (const attribute::MinimalVariant& cause : found.causes) {
      json["causes"].push_back({{"variant", cause.configuration.id()}, {"choices", cause.choices}});
    }
    json["experiments"] = Json::array();
    for (const attribute::Experiment& step : found.undo_path.steps)
      json["experiments"].push_back(experiment(step));
    json["reversal"] = found.undo_path.reversal ? Json(found.undo_path.reversal->id()) : Json();
    json["reproduce"] = reproduction(found.causes.front().configuration);
    if (found.pending) json["pending"] = true;
    return json;
  }

  Json static_finding(const attribute::Experiment& found) {
    Json json = heading();
    json.update(experiment(found));
    return json;
  }

  [[nodiscard]] const std::map<std::string, Json>& diffs() const { return diffs_; }

 private:
  [[nodiscard]] Json heading() const {
    return {{"kernel", kernel_.name}, {"precision", study_.instance->precision->name}};
  }

  Json experiment(const attribute::Experiment& step) {
    Json json = {{"choice", step.choice()},
                 {"with", step.with.id()},
                 {"without", step.without.id()},
                 {"mechanisms", step.mechanisms},
                 {"evidence", step.evidence},
                 {"lines", Json::array()},
                 {"diff", nullptr}};
    const experiment::Observation& with = study_.subject.seen.at(step.with);
    const experiment::Observation& without = study_.subject.seen.at(step.without);
    if (!with.code || !without.code) return json;
    auto [known, is_new] = diff_ids_.try_emplace({build_of(with), build_of(without)});
    if (is_new) {
      Json made = diff(with, without);
      known->second = StoredDigest().add(dump_json(made)).hex();
      diffs_[known->second] = std::move(made);
    }
    json["diff"] = known->second;
    for (const Json& hunk : diffs_.at(known->second)["hunks"]) {
      if (hunk["changed"] == false || hunk["line"] == 0) continue;
      json["lines"].push_back({{"file", hunk["file"]}, {"line", hunk["line"]}});
    }
    return json;
  }

  const Strings& formulas(const experiment::Observation& side, code::View view) {
    const auto [known, is_new] = formulas_.try_emplace({build_of(side), view});
    if (is_new) {
      known->second = code::formula_lines(code::derive_formulas(
          side.code->views.at(view), code::entry_parameters(parameter_names(*study_.instance)),
          {side.control.mxcsr, side.control.x87}));
    }
    return known->second;
  }

  Json diff(const experiment::Observation& seen_with, const experiment::Observation& seen_without) {
    const experiment::Code& with = *seen_with.code;
    const experiment::Code& without = *seen_without.code;
    const code::View view = view_to_show(with, without);
    const code::View other = without.views.contains(view) ? view : without.views.begin()->first;
    const auto is_kernel = [&](const std::string& file) {
      return fs::path(file).lexically_normal() == kernel_.path;
    };
    const auto lines = split_lines(kernel_.source);
    Json hunks = code::diff_to_json(
        code::diff_instructions(without.views.at(other), with.views.at(view),
                                {.is_user_file = is_kernel}),
        [&](const code::SourceLine& at) {
          return std::string(at.line <= std::ssize(lines) ? trim(lines[at.line - 1]) : "");
        });
    for (Json& hunk : hunks) hunk["file"] = kernel_.shown_path();
    Json json = {
        {"a_view", code::view_name(other)}, {"b_view", code::view_name(view)}, {"hunks", hunks}};
    const Strings& a = formulas(seen_without, other);
    const Strings& b = formulas(seen_with, view);
    if (!a.empty() && !b.empty()) json["formulas"] = {{"a", a}, {"b", b}};
    return json;
  }

  [[nodiscard]] std::string reproduction(const plan::Configuration& variant) const {
    const StudyRequest defaults;
    Strings words = {"fpmatrix", "study"};
    append(words,
           kernel_.is_built_in() ? Strings{"--kernel", kernel_.name} : Strings{kernel_.path});
    append(words, {"--precision", study_.instance->precision->name, "--variant",
                   study_.subject.baseline.id(), "--variant", variant.id()});
    append(words, compilers_by_path(request_));
    if (request_.size != defaults.size) append(words, {"--size", std::to_string(request_.size)});
    if (request_.seed != defaults.seed) append(words, {"--seed", std::to_string(request_.seed)});
    if (!request_.distribution.empty()) append(words, {"--distribution", request_.distribution});
    return shell_join(words);
  }

  const KernelCase& study_;
  const kernel::KernelFile& kernel_;
  const StudyRequest& request_;
  std::map<std::pair<CodeAndModes, CodeAndModes>, std::string> diff_ids_;
  std::map<std::pair<CodeAndModes, code::View>, Strings> formulas_;
  std::map<std::string, Json> diffs_;
};

/// Returns a score for sorting findings. If any element changed to or from NaN or infinity, or
/// flipped a decision, the score is 1 plus the share of such elements. Otherwise it is the share of
/// the significand that the worst element lost. Among near ties, fewer choices score higher.
double severity(const Json& finding, const Json& instance) {
  for (const Json& result : instance["results"]) {
    if (result["id"] != finding["result"]) continue;
    const Json& difference = result["difference"];
    const double broken = difference["flipped_decisions"].get<double>() +
                          difference["classes"]["nan"].get<double>() +
                          difference["classes"]["infinity"].get<double>();
    const double lost = std::log2(1 + difference["max_ulp"].get<double>()) /
                        instance["format"]["significand_bits"].get<double>();
    return (broken > 0 ? 1 + broken / instance["elements"].get<double>() : std::min(lost, 1.0)) -
           1e-3 * static_cast<double>(finding["causes"][0]["choices"].size());
  }
  return 0;
}

}  // namespace

void add_findings(Json& document, const std::vector<KernelCase>& studies,
                  const StudyRequest& request) {
  struct Written {
    std::vector<Json> findings;
    std::vector<Json> static_findings;
    std::map<std::string, Json> diffs;
  };
  std::vector<Written> written(studies.size());
  parallel_for(studies.size(), request.jobs, [&](std::size_t k) {
    FindingWriter writer(studies[k], request);
    for (const auto& found : studies[k].findings)
      written[k].findings.push_back(writer.finding(found));
    for (const auto& found : attribute::static_findings(studies[k].subject, studies[k].variants)) {
      written[k].static_findings.push_back(writer.static_finding(found));
    }
    written[k].diffs = writer.diffs();
  });
  std::multimap<double, Json, std::greater<>> worst_first;
  std::map<std::string, Json> diffs;
  for (std::size_t k = 0; k < studies.size(); ++k) {
    for (Json& finding : written[k].findings) {
      const double rank = severity(finding, document["cases"][k]);
      worst_first.emplace(rank, std::move(finding));
    }
    for (Json& finding : written[k].static_findings)
      document["static_findings"].push_back(std::move(finding));
    diffs.merge(written[k].diffs);
  }
  for (auto& [rank, finding] : worst_first) document["findings"].push_back(std::move(finding));
  document["diffs"] = diffs;
}

}  // namespace fpmatrix::study
