#include "driver/report/results/recommendation.hpp"

#include <map>
#include <set>

#include "support/text.hpp"

namespace fpmatrix::results {
namespace {

using VariantList = std::vector<const Json*>;

double seconds_of(const Json* variant) {
  return variant->at("time").at("seconds");
}

std::size_t count_choices(const Json* variant) {
  return split(variant->at("id").get_ref<const std::string&>(), ',').size() - 1;
}

class Recommender {
 public:
  explicit Recommender(const Json& document) {
    for (const Json& result : document.at("cases").at(0).at("results")) {
      for (const Json& id : result.at("variants")) results_[id] = result.at("id");
    }
    for (const Json& variant : document.at("variants")) {
      if (results_.contains(variant.at("id"))) ran_.push_back(&variant);
    }
    baseline_ = ran_.empty() ? nullptr : ran_.front();
    std::copy_if(ran_.begin(), ran_.end(), std::back_inserter(timed_),
                 [](const Json* variant) { return variant->contains("time"); });
    // Variants that share an executable have one time, and the simplest stands for them.
    std::stable_sort(timed_.begin(), timed_.end(), [](const Json* one, const Json* other) {
      return std::pair(seconds_of(one), count_choices(one)) <
             std::pair(seconds_of(other), count_choices(other));
    });
  }

  [[nodiscard]] Json failing() const {
    Json ids = Json::array();
    for (const Json* variant : ran_) {
      if (variant->contains("failure") && !baseline_->contains("failure"))
        ids.push_back(variant->at("id"));
    }
    return ids;
  }

  [[nodiscard]] Json fastest() const {
    if (timed_.empty()) return nullptr;
    VariantList identical;
    VariantList acceptable;
    for (const Json* variant : timed_) {
      // A result that moves between runs has not been compared in full.
      if (variant->at("status") != "ran") continue;
      const bool is_identical = result_of(variant) == result_of(baseline_);
      if (is_identical) identical.push_back(variant);
      if (is_identical ||
          variant->value("significance", Json::object()).value("verdict", "") == "within-rounding")
        acceptable.push_back(variant);
    }
    const auto first = [](const VariantList& list) {
      return list.empty() ? Json() : list.front()->at("id");
    };
    return {{"identical", first(identical)},
            {"within_rounding", first(acceptable)},
            {"overall", first(timed_)},
            {"ties", {{"identical", ties(identical)}, {"within_rounding", ties(acceptable)}}}};
  }

  /// Returns the best set of choices under which every compiler gives one result.
  [[nodiscard]] Json agreement() const {
    std::set<std::string> compilers;
    std::map<std::string, VariantList> by_choices;
    for (const Json* variant : ran_) {
      const std::string id = variant->at("id");
      compilers.insert(variant->at("toolchain").get<std::string>());
      by_choices[id.substr(std::min(id.find(','), id.size()))].push_back(variant);
    }
    if (compilers.size() < 2) return nullptr;
    std::optional<std::pair<double, Json>> best;
    for (const auto& [choices, variants] : by_choices) {
      const auto agrees = [&, &first = variants.front()](const Json* variant) {
        return result_of(variant) == result_of(first) && variant->at("status") == "ran" &&
               !variant->contains("failure");
      };
      if (variants.size() < compilers.size() ||
          !std::all_of(variants.begin(), variants.end(), agrees))
        continue;
      Json entry{{"variants", Json::array()}};
      double slowdown = 0;
      for (const Json* variant : variants) {
        entry["variants"].push_back(variant->at("id"));
        if (variant->contains("time"))
          slowdown = std::max(slowdown, seconds_of(variant) / quickest_of_compiler(variant));
      }
      if (slowdown > 0) entry["slowdown"] = slowdown;
      // The baseline's result is preferred. Without times, so is the highest level of optimisation.
      const std::string level = variants.front()->at("axes").value("opt", "O0");
      const double cost =
          (slowdown > 0 ? slowdown
                        : 10 - level.back() + '0' +
                              0.01 * static_cast<double>(count_choices(variants.front()))) +
          (result_of(variants.front()) == result_of(baseline_) ? 0 : 1e6);
      if (!best || cost < best->first) best = {cost, entry};
    }
    return best ? best->second : Json{{"variants", Json::array()}};
  }

 private:
  [[nodiscard]] const std::string& result_of(const Json* variant) const {
    return results_.at(variant->at("id"));
  }

  [[nodiscard]] double quickest_of_compiler(const Json* variant) const {
    return seconds_of(*std::find_if(timed_.begin(), timed_.end(), [&](const Json* other) {
      return other->at("toolchain") == variant->at("toolchain");
    }));
  }

  /// Returns the other executables whose times cannot be told from the first's.
  static Json ties(const VariantList& variants) {
    Json ids = Json::array();
    for (std::size_t k = 1; k < variants.size(); ++k) {
      const Json& time = variants[k]->at("time");
      if (time != variants[k - 1]->at("time") &&
          time.at("low") <= variants[0]->at("time").at("high"))
        ids.push_back(variants[k]->at("id"));
    }
    return ids;
  }

  std::map<std::string, std::string> results_;  ///< By variant.
  VariantList ran_;
  VariantList timed_;  ///< The quickest first.
  const Json* baseline_;
};

}  // namespace

Json recommendation(const Json& document) {
  const Recommender recommender(document);
  Json keys{{"failing", recommender.failing()}};
  if (const Json fastest = recommender.fastest(); !fastest.is_null()) keys["fastest"] = fastest;
  if (const Json agreement = recommender.agreement(); !agreement.is_null())
    keys["agreement"] = agreement;
  return keys;
}

}  // namespace fpmatrix::results
