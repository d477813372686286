#include "driver/plan/catalog.hpp"

#include "driver/toolchain/family.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/resources.hpp"

namespace fpmatrix::plan {
namespace {

Spelling read_spelling(const Json& json, const AxisChoices& common_implies) {
  Spelling spelling{.family = json.value("compiler", ""),
                    .when = json.value("when", AxisChoices{}),
                    .compile = shell_split(json.value("flags", "")),
                    .link = shell_split(json.value("link", "")),
                    .implies = json.value("implies", AxisChoices{})};
  spelling.implies.insert(common_implies.begin(), common_implies.end());
  return spelling;
}

AxisValue read_value(const std::string& name, const Json& json) {
  AxisValue value{.name = name,
                  .umbrella = json.value("umbrella", false),
                  .cpu_features = json.value("cpu", Strings{})};
  const Spelling general = read_spelling(json, {});
  for (const Json& special : json.value("spellings", Json::array())) {
    value.spellings.push_back(read_spelling(special, general.implies));
  }
  value.spellings.push_back(general);
  const Json probe = json.value("probe", Json::object());
  if (probe.is_object()) {
    value.probe_context = probe.get<AxisChoices>();
  } else {
    value.probing = probe == "accept" ? Probing::must_be_accepted : Probing::none;
  }
  return value;
}

Axis read_axis(const std::string& name, const Json& json) {
  Axis axis{.name = name,
            .about = json.at("about"),
            .ordered = json.value("ordered", false),
            .undo_only = json.value("undo_only", false),
            .needs = json.value("needs", ""),
            .mechanisms = json.value("mechanisms", Strings{})};
  for (const auto& value : json.at("values").items()) {
    axis.values.push_back(read_value(value.key(), value.value()));
  }
  if (axis.values.size() < 2) throw Error("an axis needs two values or more");
  axis.strict = axis.value(json.value("strict", axis.default_value())).name;
  return axis;
}

/// Returns a back end's inherited axes, then its own. If it has a "probe", that replaces the
/// "probe" of every value.
Json all_axes(const Json& backend, const Json& backends) {
  Json axes = Json::object();
  if (backend.contains("extends"))
    axes = backends.at(backend["extends"].get<std::string>())["axes"];
  axes.update(backend.at("axes"));
  if (!backend.contains("probe")) return axes;
  for (Json& axis : axes) {
    for (Json& value : axis.at("values")) value["probe"] = backend["probe"];
  }
  return axes;
}

/// Returns the compiler families that name the back end, and the libraries that it names itself.
Strings families_of(const std::string& name, const Json& backend) {
  Strings names = backend.value("compilers", Strings());
  for (const toolchain::Family& family : toolchain::families()) {
    if (family.backend == name && !contains(names, family.name)) names.push_back(family.name);
  }
  return names;
}

void check_references(const Axis& axis, const AxisSet& set, const Catalog& known) {
  for (const std::string& mechanism : axis.mechanisms) {
    if (!known.mechanisms.contains(mechanism)) throw Error("unknown mechanism '{}'", mechanism);
  }
  const auto check = [&](const AxisChoices& choices) {
    for (const auto& [name, value] : choices) {
      if (set.find(name) == nullptr)
        throw Error("{}", unknown_name("axis", name, known.axis_names()));
      static_cast<void>(set.find(name)->value(value));
    }
  };
  for (const AxisValue& value : axis.values) {
    check(value.probe_context);
    for (const Spelling& spelling : value.spellings) {
      check(spelling.when);
      check(spelling.implies);
    }
  }
}

}  // namespace

Strings Axis::value_names() const {
  Strings names;
  for (const AxisValue& value : values) names.push_back(value.name);
  return names;
}

const AxisValue& Axis::value(const std::string& wanted) const {
  for (const AxisValue& value : values) {
    if (value.name == wanted) return value;
  }
  for (const AxisValue& value : values) {
    if (lower_case(value.name) == lower_case(wanted)) return value;
  }
  throw Error("{}", unknown_name(fmt::format("value of {}", name), wanted, value_names()));
}

const Axis* AxisSet::find(const std::string& name) const {
  const auto found =
      std::find_if(axes.begin(), axes.end(), [&](const Axis& axis) { return axis.name == name; });
  return found == axes.end() ? nullptr : &*found;
}

const AxisSet& Catalog::axes_of(const std::string& family) const {
  for (const AxisSet& set : backends) {
    if (contains(set.families, family)) return set;
  }
  throw Error("{}", unknown_name("compiler", family, families()));
}

const Mechanism& Catalog::mechanism(const std::string& id) const {
  static const Mechanism unknown;
  const auto found = mechanisms.find(id);
  return found == mechanisms.end() ? unknown : found->second;
}

Strings Catalog::mechanisms_without_flags() const {
  Strings ids;
  for (const auto& [id, entry] : mechanisms) {
    if (entry.rank_without_flags > 0) ids.push_back(id);
  }
  std::stable_sort(ids.begin(), ids.end(), [&](const std::string& one, const std::string& other) {
    return mechanism(one).rank_without_flags < mechanism(other).rank_without_flags;
  });
  return ids;
}

Strings Catalog::axis_names() const {
  Strings names;
  for (const AxisSet& set : backends) {
    for (const Axis& axis : set.axes) {
      if (!contains(names, axis.name)) names.push_back(axis.name);
    }
  }
  return names;
}

Strings Catalog::families() const {
  Strings names;
  for (const AxisSet& set : backends) append(names, set.families);
  return names;
}

Catalog load_catalog(const fs::path& folder) {
  const Json mechanisms = read_json(folder / "mechanisms.json");
  const Json backends = read_json(folder / "axes.json");
  Catalog loaded;
  std::string place;
  try {
    for (const auto& entry : mechanisms.items()) {
      place = "mechanisms.json: " + entry.key();
      const Json& json = entry.value();
      loaded.mechanisms[entry.key()] = {json.at("title"),
                                        json.at("summary"),
                                        json.at("explanation"),
                                        json.at("turn_off"),
                                        json.value("operations", Strings{}),
                                        json.value("rank_without_flags", 0),
                                        json.value("circumstantial", false),
                                        json.value("moves_between_lines", false),
                                        !json.contains("rounding")      ? RoundingShare::none
                                        : json.at("rounding") == "only" ? RoundingShare::only
                                                                        : RoundingShare::mostly};
    }
    for (const auto& entry : backends.items()) {
      place = "axes.json: " + entry.key();
      const Json& json = entry.value();
      AxisSet& set = loaded.backends.emplace_back(
          AxisSet{.backend = entry.key(),
                  .families = families_of(entry.key(), json),
                  .side_effects = json.value("side_effects", Strings{}),
                  .optional = json.value("optional", false),
                  .replayed = json.value("replayed", false)});
      const Json axes = all_axes(json, backends);
      for (const auto& axis : axes.items()) {
        place = fmt::format("axes.json: {}.{}", set.backend, axis.key());
        set.axes.push_back(read_axis(axis.key(), axis.value()));
      }
      for (const Axis& axis : set.axes) {
        place = fmt::format("axes.json: {}.{}", set.backend, axis.name);
        check_references(axis, set, loaded);
      }
    }
  } catch (const std::exception& error) {
    throw Error("{}/{}: {}", folder.string(), place, error.what());
  }
  return loaded;
}

const Catalog& catalog() {
  static const Catalog shipped = load_catalog(resource_path("variants"));
  return shipped;
}

}  // namespace fpmatrix::plan
