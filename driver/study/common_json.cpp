#include "driver/study/common_json.hpp"
#include "driver/attribute/effects.hpp"

namespace fpmatrix::study {

Json ids_of(const Variants& variants) {
  Json ids = Json::array();
  for (const plan::Configuration& variant : variants) ids.push_back(variant.id());
  return ids;
}

Json effects_json(const CaseStudy& study, const backend::FlagProber& prober) {
  const Variants& plan = study.variants;
  Json json = Json::object();
  for (const attribute::Effect& effect : attribute::measure_effects(study.subject, plan)) {
    const auto refusal = [&](const plan::Configuration& variant) {
      const backend::FlagVerdict* verdict = prober.refusal(variant);
      return verdict != nullptr && verdict->compiler == effect.compiler &&
             verdict->axis + "=" + verdict->value == effect.choice;
    };
    std::string status = effect.bits_changed > 0 ? "effect" : "no-effect";
    if (effect.pairs == 0) {
      const auto refused = std::find_if(plan.begin(), plan.end(), refusal);
      status = refused != plan.end() ? prober.refusal(*refused)->kind_name() : "not-run";
    }
    json[effect.compiler][effect.choice] = {status, effect.bits_changed, effect.pairs};
  }
  return json;
}

}  // namespace fpmatrix::study
