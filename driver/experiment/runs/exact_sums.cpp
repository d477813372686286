#include "driver/experiment/runs/exact_sums.hpp"

#include "driver/experiment/program/device_code_files.hpp"
#include "driver/experiment/program/site_lines.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "support/error.hpp"

namespace fpmatrix::experiment {

using assembly::AdditionFacts;

ExactSums::ExactSums(ProgramExperiments& experiments, CodeView& code, const Recipe& recipe)
    : experiments_(experiments), plain_(recipe) {
  std::map<std::size_t, Strings> texts;
  Subset on_device;
  for (std::size_t source = 0; const std::string& text : host_assembly(experiments, recipe)) {
    texts[source] = {assembly::with_observed_additions(text, additions_)};
    sources_.resize(additions_.size(), source);
    if (experiments.gpu() != 0 &&
        experiments.program().sources[source].language == program::Language::cuda)
      on_device.push_back(source);
    ++source;
  }
  on_host_ = additions_.size();
  observed_ = with_assembly(experiments, recipe, texts, {"exact_sums.c"});
  if (!on_device.empty()) {
    const Strings modules = ptx_of(experiments, recipe, on_device);
    for (std::size_t k = 0; k < on_device.size(); ++k) ptx_[on_device[k]] = modules[k];
    observed_ = loading_device_code(experiments, observed_, on_device);
  }
  find_host_sums(code);
  find_device_sums(code);
}

void ExactSums::find_host_sums(CodeView& code) {
  Facts facts;
  const program::Run run = run_host(std::vector<std::int32_t>(on_host_, assembly::measured), 0,
                                    {.environment = device_variables({}, 0)}, facts);
  if (!run.finished || run.crashed)
    throw Error("the run with observed additions ended: {}", run.ending);
  std::optional<std::map<std::size_t, InlineFrames>> frames;
  for (std::size_t id = 0; id < on_host_; ++id) {
    if (2 * facts[id].chained <= facts[id].executions || facts[id].largest == 0) continue;
    const assembly::Addition& addition = additions_[id];
    const fs::path& folder = experiments_.program().sources[sources_[id]].folder;
    std::optional<pin::Line> line = code.source_lines().user_line(addition.lines.front(), folder);
    if (!line && !frames)
      frames = frames_of_symbols(experiments_.built(observed_), assembly::addition_symbol,
                                 experiments_.scratch() / "switches");
    for (const InlineFrame& frame : line ? InlineFrames() : (*frames)[id]) {
      if (!line) line = code.source_lines().user_line(frame.place, folder);
    }
    Sum& sum = sums_[{line ? pin::Lines{*line} : code.lines_calling(plain_, addition.function),
                      false, addition.bits}];
    sum.additions.push_back(id);
    sum.executions += facts[id].executions;
    sum.largest = std::max(sum.largest, facts[id].largest);
  }
}

void ExactSums::find_device_sums(CodeView& code) {
  const auto is_library = [&](const code::SourceLine& place) {
    return !code.source_lines().user_line(place);
  };
  std::map<std::string, pin::Lines> callers;
  for (const auto& [source, ptx] : ptx_) {
    for (assembly::Addition& addition : assembly::ptx_accumulations(ptx, is_library)) {
      const auto own = std::find_if_not(addition.lines.begin(), addition.lines.end(), is_library);
      const bool has_line = own != addition.lines.end();
      if (!has_line && !callers.contains(addition.function))
        callers[addition.function] = code.lines_calling(plain_, addition.function);
      Sum& sum = sums_[{
          has_line ? pin::Lines{*code.source_lines().user_line(*own)} : callers[addition.function],
          true, addition.bits}];
      sum.additions.push_back(additions_.size());
      sum.is_parallel |= own != addition.lines.begin() || has_text(addition.text, "[");
      additions_.push_back(std::move(addition));
      sources_.push_back(source);
    }
  }
}

program::Variables ExactSums::device_variables(const SumPlan& plan, std::uint32_t seed) {
  DeviceCode modules;
  for (const auto& [source, ptx] : ptx_) {
    std::vector<assembly::GridAddition> chosen;
    for (const auto& [place, exponent] : plan) {
      if (!place.is_on_device || !sums_.contains(place)) continue;
      for (const std::size_t id : sums_.at(place).additions) {
        if (sources_[id] == source) chosen.push_back({&additions_[id], exponent});
      }
    }
    modules[source] = assembly::ptx_with_grids(ptx, chosen, seed);
  }
  return device_code_variables(experiments_, for_longer_ptx(experiments_, observed_), {modules})
      .front();
}

program::Run ExactSums::run_host(const std::vector<std::int32_t>& treatments, std::uint32_t seed,
                                 program::RunOptions options, Facts& facts) {
  const fs::path folder = fs::absolute(experiments_.scratch()) / "sums";
  fs::remove_all(folder);
  // The runtime cannot map an empty file, so there is always one site more.
  std::vector plan{static_cast<std::int32_t>(on_host_ + 1), static_cast<std::int32_t>(seed)};
  append(plan, treatments);
  write_file(folder / "plan",
             {reinterpret_cast<const char*>(plan.data()), sizeof plan[0] * plan.size()});
  options.environment[assembly::sums_variable] = folder;
  program::Run run =
      experiments_.run(experiments_.built(observed_).executable,
                       program::limits_from(experiments_.slowest_run(), 200, 10), options);
  facts.assign(on_host_, {});
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string bytes = entry.path().filename() == "plan" ? "" : read_file(entry.path());
    for (std::size_t id = 0; id < std::min(on_host_, bytes.size() / sizeof(AdditionFacts)); ++id) {
      AdditionFacts more{};
      std::memcpy(&more, &bytes[id * sizeof more], sizeof more);
      AdditionFacts& all = facts[id];
      all.executions += more.executions;
      all.chained += more.chained;
      all.largest = std::max(all.largest, more.largest);
      all.terms.add(more.terms);
      all.results.add(more.results);
    }
  }
  return run;
}

SumRun ExactSums::run(const SumPlan& plan, std::uint32_t seed,
                      std::optional<program::Digits> digits) {
  std::vector<std::int32_t> treatments(on_host_, assembly::untouched);
  std::vector<SumPlace> treated;
  for (const auto& [place, treatment] : plan) {
    if (place.is_on_device || !sums_.contains(place)) continue;
    for (const std::size_t id : sums_.at(treated.emplace_back(place)).additions)
      treatments[id] = treatment;
  }
  Facts facts;
  SumRun result{run_host(treatments, seed,
                         {.environment = device_variables(plan, seed), .digits = digits}, facts)};
  for (const SumPlace& place : treated) {
    double largest = 0;
    for (const std::size_t id : sums_.at(place).additions) {
      largest = std::max(largest, facts[id].largest);
      result.terms.add(facts[id].terms);
      result.terms_by_sum[place].add(facts[id].terms);
      result.partial_sums[place].add(facts[id].results);
    }
    result.keeps_sizes &= largest >= sums_.at(place).largest / 16;
  }
  return result;
}

}  // namespace fpmatrix::experiment
