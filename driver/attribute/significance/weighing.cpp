#include "driver/attribute/significance/weighing.hpp"

#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/significance/divergence.hpp"
#include "driver/attribute/significance/nearer.hpp"
#include "driver/attribute/significance/sampler.hpp"
#include "driver/attribute/significance/verdicts.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using experiment::AllDigits;
using experiment::ProgramExperiments;
using plan::RoundingShare;

constexpr int usual_samples = 6;
/// More runs are made before anything but `within-rounding` is said.
constexpr int most_samples = 24;

RoundingShare share_of_rounding(const Explanation& answer) {
  if (answer.verdict != "explained") return RoundingShare::none;
  RoundingShare least = RoundingShare::only;
  for (const Cause& cause : answer.causes)
    least = std::min(least, plan::catalog().mechanism(cause.mechanism).rounding);
  return least;
}

class Weighing {
 public:
  Weighing(ProgramExperiments& experiments, const AllDigits& outputs, Deadline::Time deadline)
      : experiments_(experiments), outputs_(outputs), deadline_(deadline) {}

  Significance run(RoundingShare causes) {
    if (!outputs_.of_a().reference().finished) return {.reason = "A does not finish"};
    if (!start(own_, false) && !start(own_, is_of_b_ = true)) return {.reason = trouble_};
    NoiseEvidence evidence{own_->noise(), nullptr, own_->is_coarse(), causes};
    const auto is_settled = [&] {
      result_ = judge_outputs(outputs_, evidence);
      return result_.verdict == RoundingVerdict::within;
    };
    own_->sample_up_to(usual_samples);
    if (is_settled()) return finished();
    if (causes != RoundingShare::none) own_->sample_directed();
    own_->sample_up_to(most_samples);
    if (is_settled() || causes == RoundingShare::none || is_of_b_ || !start(other_, true))
      return finished();
    evidence.other = &other_->noise();
    other_->sample_directed();
    for (const int runs : {usual_samples, most_samples}) {
      other_->sample_up_to(runs);
      if (is_settled()) break;
    }
    return finished();
  }

  /// Returns A's noise, or null if it was not measured.
  [[nodiscard]] const OutputNoise* noise_of_a() const {
    return own_ && !is_of_b_ ? &own_->noise() : nullptr;
  }

 private:
  bool start(std::optional<RoundingSampler>& sampler, bool is_b) {
    if (is_b && (!outputs_.of_b().finished || has_text(trouble_, "--budget"))) return false;
    try {
      sampler.emplace(experiments_, outputs_, is_b, deadline_);
    } catch (const Error& error) {
      if (trouble_.empty()) trouble_ = first_error(error.what());
    }
    return sampler.has_value();
  }

  Significance finished() {
    result_.is_of_b = is_of_b_;
    if (result_.samples >= RoundingSampler::fewest_samples) return result_;
    // If B fails as the perturbed runs do, that is known without any number.
    const bool is_only_ending =
        program::places_of(outputs_.changes(outputs_.of_b())).contains({}) &&
        result_.verdict == RoundingVerdict::within;
    if (is_only_ending) return result_;
    return {.reason = "too few perturbed runs came to their end",
            .samples = result_.samples,
            .findings = result_.findings};
  }

  ProgramExperiments& experiments_;
  const AllDigits& outputs_;
  Deadline::Time deadline_;
  std::optional<RoundingSampler> own_;
  std::optional<RoundingSampler> other_;
  bool is_of_b_ = false;
  std::string trouble_;
  Significance result_;
};

std::size_t count_hidden(ProgramExperiments& experiments, const program::Changes& in_full) {
  return program::except_at(in_full,
                            program::places_of(*experiments.changes(experiments.whole_b())))
      .size();
}

}  // namespace

void add_significance(ProgramExperiments& experiments, experiment::CodeView& code,
                      Deadline::Time deadline, Explanation& answer) {
  Significance& significance = answer.significance.emplace();
  if (answer.verdict == "nondeterministic" && answer.differences.count == 0) {
    significance.reason = "the results move between runs, which hides what rounding does";
    return;
  }
  significance.reason = "the search was ended early";
  experiments.progress().begin_stage("measuring the rounding noise");
  const AllDigits outputs(experiments);
  const program::Changes in_full = outputs.changes(outputs.of_b());
  if (in_full.empty()) {
    // The host and the device may disagree within each build.
    significance =
        answer.verdict == "identical"
            ? Significance{RoundingVerdict::within, "no output differs"}
            : Significance{.reason =
                               "A and B agree, so there is no difference between them to weigh"};
    return;
  }
  Weighing weighing(experiments, outputs, deadline);
  significance = weighing.run(share_of_rounding(answer));
  significance.hidden = count_hidden(experiments, in_full);
  // A count of hidden differences says more than the note that there may be some.
  if (significance.hidden > 0)
    std::erase_if(answer.notes, [](auto& note) { return has_text(note, "--all-digits"); });
  if (answer.verdict == "nondeterministic" && significance.verdict == RoundingVerdict::within) {
    significance.verdict = RoundingVerdict::unknown;
    significance.reason = "the steady outputs are within rounding, but others move between runs";
  }
  if (answer.differences.count == 0) return;
  experiments.progress().begin_stage("tracing where the runs part");
  answer.trace = find_divergence(experiments, code, outputs, answer, deadline);
  if (weighing.noise_of_a() == nullptr || share_of_rounding(answer) == RoundingShare::none) return;
  experiments.progress().begin_stage("running in higher precision");
  significance.nearer = find_nearer(experiments, outputs, *weighing.noise_of_a(), deadline);
}

}  // namespace fpmatrix::explain
