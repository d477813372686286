#include "driver/study/shards.hpp"

#include <regex>

#include "driver/report/results/document.hpp"
#include "driver/study/saved_study.hpp"
#include "support/error.hpp"

namespace fpmatrix::study {
namespace {

struct SavedShard {
  fs::path folder;
  Json saved;

  [[nodiscard]] int index() const { return saved.at("shard").at(0); }
  [[nodiscard]] int count() const { return saved.at("shard").at(1); }
  [[nodiscard]] toolchain::Machine machine() const {
    return toolchain::machine_with(saved.at("ran_on"));
  }
};
using ShardsByIndex = std::map<int, SavedShard>;

/// Returns everything that shards of one study must share, keyed by its name in error messages.
std::map<std::string, Json> traits_of(const Json& saved) {
  std::map<std::string, Json> traits = {{"the number of shards", saved.at("shard").at(1)},
                                        {"the arguments", saved.at("command").at("arguments")},
                                        {"the variants", saved.at("plan")},
                                        {"the GPU built for", saved.at("target_sm")}};
  for (const auto& option : saved["command"].at("study").items()) {
    if (option.key() != "--timeout") traits[option.key()] = option.value();
  }
  for (const Json& compiler : saved.at("compilers")) {
    if (contains(saved["plan"], compiler.at(0))) traits[compiler.at(0)] = compiler.at(3);
  }
  for (const auto& source : saved.at("sources").items()) {
    traits["the content of " + source.key()] = source.value();
  }
  return traits;
}

void require_one_study(const SavedShard& one, const SavedShard& other) {
  auto ours = traits_of(one.saved);
  auto theirs = traits_of(other.saved);
  for (const auto& both : {ours, theirs}) {
    for (const auto& [name, value] : both) {
      if (ours[name] == theirs[name]) continue;
      const auto shown = [](const Json& json) { return json.is_null() ? "none" : dump_json(json); };
      throw Error("{} and {} are not shards of one study: they differ in {} ({:.80} and {:.80})",
                  one.folder.string(), other.folder.string(), name, shown(ours[name]),
                  shown(theirs[name]));
    }
  }
}

/// Returns the command that runs the missing shard `lost`. It is derived from `sibling`'s command.
std::string rerun_command(const SavedShard& sibling, int lost) {
  const Json& typed = sibling.saved.at("command").at("typed");
  const std::string output = typed.at("output");
  const std::regex numbered(fmt::format(R"((.*\D|)(0*{})(\D*))", sibling.index()));
  std::smatch parts;
  const std::string folder =
      std::regex_match(output, parts, numbered)
          ? fmt::format("{}{:0{}}{}", parts.str(1), lost,
                        parts.str(2).starts_with('0') ? parts.length(2) : 1, parts.str(3))
          : (fs::path(output).parent_path() / fmt::format("shard-{}", lost)).string();
  Strings words = typed.at("words");
  words.insert(std::find(words.begin(), words.end(), "--"),
               {"--shard", fmt::format("{}/{}", lost, sibling.count()), "-o", folder});
  return fmt::format("cd {} && {}", shell_join({typed.at("folder")}), shell_join(words));
}

std::string describe_losses(const ShardsByIndex& shards, bool name_machine) {
  const SavedShard& first = shards.begin()->second;
  Strings lines;
  for (int index = 1; index <= first.count(); ++index) {
    if (shards.contains(index)) continue;
    lines.push_back(fmt::format(
        "shard {}/{} is missing or did not finish{}. To run it alone:\n  {}", index, first.count(),
        name_machine ? " on the machine of " + first.folder.string() : "",
        rerun_command(first, index)));
  }
  return join(lines, "\n");
}

std::string unlike_machines(const SavedShard& one, const SavedShard& other) {
  Strings facts;
  for (const Json& change : Json::diff(one.saved.at("ran_on"), other.saved.at("ran_on"))) {
    const std::string fact(split(change["path"].get_ref<const std::string&>(), '/').at(1));
    if (!contains(facts, fact)) facts.push_back(fact);
  }
  return fmt::format(
      "{} and {} ran on machines that differ in {}, and the shards of a study need one kind",
      one.folder.string(), other.folder.string(), join(facts, ", "));
}

Gathered joined(ShardsByIndex& shards) {
  Gathered all{.saved = shards.begin()->second.saved};
  for (auto& [index, shard] : shards) {
    all.places.push_back(shard.folder);
    if (index == 1) continue;
    for (const auto& part : shard.saved.at("work").items()) {
      Json& whole = all.saved["work"][part.key()];
      for (const auto& entry : part.value().items()) {
        if (whole.is_array()) {
          whole.push_back(std::move(entry.value()));
        } else if (!whole.contains(entry.key())) {
          whole[entry.key()] = std::move(entry.value());
        }
      }
    }
  }
  all.saved["shard"] = {1, 0};
  return all;
}

}  // namespace

std::vector<plan::Configuration> share_of(const std::vector<plan::Configuration>& plan,
                                          const Shard& shard) {
  if (shard.count == 0) return plan;
  std::vector<plan::Configuration> share;
  int dealt = 0;
  for (const plan::Configuration& variant : plan) {
    // Assign variants round-robin, so that a slow compiler's are spread over all shards.
    if (variant.choices().empty() || dealt++ % shard.count + 1 == shard.index) {
      share.push_back(variant);
    }
  }
  return share;
}

std::vector<Gathered> gather(const Strings& places) {
  std::vector<Gathered> studies;
  std::vector<ShardsByIndex> machines;
  std::vector<fs::path> unfinished;
  for (const fs::path place : places) {
    const fs::path folder = fs::is_regular_file(place) ? place.parent_path() : place;
    const bool is_saved = fs::exists(saved_study_file(folder));
    SavedShard shard{folder, is_saved ? load_saved_study(folder) : Json()};
    if (is_saved && shard.count() > 0 && shard.saved.at("finished") == true) {
      const std::string identity = shard.machine().identity();
      auto own = std::find_if(machines.begin(), machines.end(), [&](const ShardsByIndex& shards) {
        return shards.begin()->second.machine().identity() == identity;
      });
      if (own == machines.end()) own = machines.emplace(own);
      if (!own->empty()) require_one_study(own->begin()->second, shard);
      const int index = shard.index();
      if (const auto [twin, is_new] = own->try_emplace(index, std::move(shard)); !is_new) {
        throw Error("{} and {} are both shard {}", twin->second.folder.string(), folder.string(),
                    index);
      }
    } else if (!fs::exists(results::results_file(place)) ||
               results::load(place)["study"].contains("shard")) {
      unfinished.push_back(place);
    } else {
      studies.push_back({{place}});
    }
  }
  Strings troubles;
  for (const ShardsByIndex& shards : machines) {
    const std::string losses = describe_losses(shards, machines.size() > 1);
    if (!losses.empty()) troubles.push_back(losses);
  }
  if (!troubles.empty() && machines.size() > 1) {
    troubles.push_back(unlike_machines(machines[0].begin()->second, machines[1].begin()->second));
  }
  for (const fs::path& place : unfinished) {
    troubles.push_back(
        place.string() +
        " holds neither a study's results.json nor a finished shard with its work folder");
  }
  if (!troubles.empty()) throw Error("{}", join(troubles, "\n"));
  for (ShardsByIndex& shards : machines) studies.push_back(joined(shards));
  const auto position = [&](const Gathered& study) {
    return std::find_if(places.begin(), places.end(),
                        [&](const fs::path& place) { return contains(study.places, place); });
  };
  std::stable_sort(studies.begin(), studies.end(),
                   [&](auto& one, auto& other) { return position(one) < position(other); });
  return studies;
}

}  // namespace fpmatrix::study
