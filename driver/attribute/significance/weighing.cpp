#include "driver/attribute/significance/weighing.hpp"

#include "driver/attribute/fix/whole_fix.hpp"
#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/significance/divergence.hpp"
#include "driver/attribute/significance/nearer.hpp"

#include "driver/attribute/significance/verdicts.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using plan::RoundingShare;

constexpr int usual_samples = 6;
/// More runs are made before anything but `within-rounding` is said.
constexpr int most_samples = 24;

RoundingShare share_of_rounding(const Explanation& answer) {
  if (answer.verdict != "explained") return RoundingShare::none;
  RoundingShare least = RoundingShare::only;
  for (const Cause& cause : answer.causes) {
    least = std::min(least, plan::catalog().mechanism(cause.mechanism).rounding);
    if (cause.may_be_faulty_library()) least = RoundingShare::none;
  }
  return least;
}

}  // namespace

bool Weighing::start(std::optional<RoundingSampler>& sampler, bool is_b) {
  std::string& trouble = troubles_.at(is_b ? 1 : 0);
  if (sampler || !trouble.empty()) return sampler.has_value();
  if (is_b && (!outputs_->of_b().finished || troubles_[0] == RoundingSampler::too_slow))
    return false;
  try {
    sampler.emplace(experiments_, *outputs_, is_b, deadline_, is_patient);
  } catch (const Error& error) {
    trouble = first_error(error.what());
  }
  return sampler.has_value();
}

program::Places Weighing::outputs_left_by_fix(const Explanation& answer) {
  if (outputs_->digits() == experiments_.program().digits ||
      share_of_rounding(answer) == RoundingShare::none)
    return {};
  if (!answer.fix) return hidden_outputs();
  const program::Built fixed =
      experiments_.built(with_fix(experiments_, experiments_.whole_b(), *answer.fix));
  return program::places_of(outputs_->changes(
      experiments_.run(fixed.executable, program::limits_from(experiments_.slowest_run(), 20, 2),
                       {.digits = outputs_->digits()})));
}

program::Places Weighing::hidden_outputs() {
  const program::Changes printed =
      experiments_.comparison().changes(experiments_.run_of(experiments_.whole_b()));
  return program::places_of(
      program::except_at(outputs_->changes(outputs_->of_b()), program::places_of(printed)));
}

Significance Weighing::sample_and_judge(const Explanation& answer) {
  const RoundingShare causes = share_of_rounding(answer);
  NoiseEvidence evidence{own_->noise(), nullptr, own_->is_coarse()};
  Significance result;
  const auto is_settled = [&] {
    result = judge_outputs(*outputs_, evidence);
    return result.verdict == RoundingVerdict::within;
  };
  own_->sample_up_to(usual_samples);
  // A few runs can make the spread look too wide, so a close call gets more.
  if (is_settled() && (!result.worst || result.worst->spreads <= noise::within_spreads / 2))
    return result;
  evidence.causes = causes;
  evidence.unexplained = outputs_left_by_fix(answer);
  if (causes != RoundingShare::none) own_->sample_directed();
  own_->sample_up_to(most_samples);
  if (is_settled() || causes == RoundingShare::none || is_of_b_ || !start(other_, true))
    return result;
  evidence.other = &other_->noise();
  other_->sample_directed();
  for (const int runs : {usual_samples, most_samples}) {
    other_->sample_up_to(runs);
    if (is_settled()) break;
  }
  return result;
}

Significance Weighing::weigh(const Explanation& answer) {
  if (answer.verdict == "nondeterministic" && answer.differences.count == 0)
    return {.reason = "the results move between runs, which hides what rounding does"};
  experiments_.progress().begin_stage("measuring the rounding noise");
  const std::size_t noisy =
      experiments_.noise().incidental.size() + experiments_.noise().results.size();
  if (!outputs_ || noisy != noisy_outputs_) {
    noisy_outputs_ = noisy;
    own_.reset();
    other_.reset();
    troubles_ = {};
    is_of_b_ = false;
    outputs_.emplace(experiments_);
  }
  const program::Changes in_full = outputs_->changes(outputs_->of_b());
  if (in_full.empty()) {
    if (answer.verdict == "identical") return {RoundingVerdict::within, "no output differs"};
    return {.reason = "A and B agree, so there is no difference between them to weigh"};
  }
  if (!outputs_->of_a().reference().finished) return {.reason = "A does not finish"};
  Significance result;
  if (start(own_, false) || (is_of_b_ = start(own_, true))) {
    result = sample_and_judge(answer);
    result.is_of_b = is_of_b_;
  } else {
    result.reason = troubles_[0];
  }
  // If B fails as the perturbed runs do, that is known without any number.
  const bool fails_alike =
      in_full.front().place == program::OutputPlace{} && result.verdict == RoundingVerdict::within;
  if (own_ && result.samples < RoundingSampler::fewest_samples && !fails_alike)
    result = {.reason = "too few perturbed runs came to their end",
              .samples = result.samples,
              .findings = result.findings};
  if (answer.verdict == "nondeterministic" && result.verdict == RoundingVerdict::within) {
    result.verdict = RoundingVerdict::unknown;
    result.reason = "the steady outputs are within rounding, but others move between runs";
  }
  result.hidden = hidden_outputs().size();
  return result;
}

Significance Weighing::weigh_early(const Explanation& partial) {
  // A cause that is found later can excuse a smaller excess, through B's own rounding.
  constexpr double least_spreads = 1e4;
  Significance result = weigh(partial);
  if (result.verdict == RoundingVerdict::beyond && partial.verdict != "explained" &&
      (result.worst->spread == 0 || result.worst->spreads < least_spreads)) {
    result.verdict = RoundingVerdict::unknown;
    result.reason += ", but the cause is not known yet";
  }
  return result;
}

void Weighing::complete(experiment::CodeView* code, Explanation& answer) {
  Significance& significance = answer.significance.emplace(weigh(answer));
  // A count of hidden differences says more than the note that there may be some.
  if (significance.hidden > 0) {
    std::erase_if(answer.notes, [](auto& note) { return has_text(note, "--all-digits"); });
    answer.notes.push_back(fmt::format(
        "too few digits are printed to show the difference in {}; --all-digits compares them",
        counted(significance.hidden, answer.differences.count > 0 ? "more output" : "output")));
  }
  if (answer.differences.count == 0 || code == nullptr) return;
  experiments_.progress().begin_stage("tracing where the runs part");
  answer.trace = find_divergence(experiments_, *code, *outputs_, answer, deadline_);
  if (!own_ || is_of_b_ || share_of_rounding(answer) == RoundingShare::none) return;
  experiments_.progress().begin_stage("running in higher precision");
  significance.nearer = find_nearer(experiments_, *outputs_, own_->noise(), deadline_);
}

}  // namespace fpmatrix::explain
