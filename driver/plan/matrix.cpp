#include "driver/plan/matrix.hpp"

#include <set>

#include "driver/toolchain/program_names.hpp"
#include "host_ref/format.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::plan {
namespace {

constexpr int matrix_schema = 1;

/// Reads a name or a list of names. It also accepts 32 for "32", true for "on", and "O2, O3".
Strings names_in(const Json& json, const std::string& place) {
  Strings names;
  for (const Json& item : json.is_array() ? json : Json::array({json})) {
    if (item.is_boolean()) {
      names.emplace_back(item.get<bool>() ? "on" : "off");
    } else if (item.is_number_integer()) {
      names.push_back(item.dump());
    } else if (item.is_string()) {
      for (const auto name : split(item.get_ref<const std::string&>(), ',')) {
        names.emplace_back(trim(name));
      }
    } else {
      throw Error("{}: expected a name or a list of names, found {}", place, item.dump());
    }
  }
  if (names.empty()) throw Error("{}: the list is empty", place);
  return names;
}

/// Returns the values as the catalog spells them. Throws Error for an unknown axis or value.
Strings checked_values(const std::string& axis_name, const Strings& values, const Catalog& known) {
  for (const AxisSet& set : known.backends) {
    const Axis* axis = set.find(axis_name);
    if (axis == nullptr) continue;
    if (contains(values, "*")) return axis->value_names();
    Strings spelled;
    for (const std::string& value : values) spelled.push_back(axis->value(value).name);
    return spelled;
  }
  throw Error("{}", unknown_name("axis", axis_name, known.axis_names()));
}

void require_keys(const Json& json, const Strings& allowed, const std::string& place) {
  if (!json.is_object()) throw Error("{}: expected an object, found {}", place, json.type_name());
  for (const auto& item : json.items()) {
    if (!allowed.empty() && !contains(allowed, item.key())) {
      throw Error("{}: {}", place, unknown_name("key", item.key(), allowed));
    }
  }
}

ValueSets read_value_sets(const Json& json, const std::string& place, const Catalog& known) {
  require_keys(json, {}, place);
  ValueSets sets;
  for (const auto& item : json.items()) {
    const std::string axis = lower_case(trim(item.key()));
    const Strings names = names_in(item.value(), place + "." + item.key());
    try {
      append(sets[axis], checked_values(axis, names, known));
    } catch (const Error& error) {
      throw Error("{}.{}: {}", place, item.key(), error.what());
    }
  }
  return sets;
}

Strings read_precisions(const Json& json, const std::string& place) {
  Strings names = names_in(json, place);
  try {
    for (std::string& name : names) name = host_ref::precision_named(name).name;
  } catch (const Error& error) {
    throw Error("{}: {}", place, error.what());
  }
  return names;
}

Block read_block(const Json& json, const std::string& place, const Catalog& known) {
  require_keys(json, {"about", "compilers", "precisions", "axes", "each", "only_pairs"}, place);
  Block block{.axes = read_value_sets(json.value("axes", Json::object()), place + ".axes", known),
              .each = read_value_sets(json.value("each", Json::object()), place + ".each", known)};
  const Json only_pairs = json.value("only_pairs", Json(false));
  if (!only_pairs.is_boolean()) throw Error("{}.only_pairs: expected true or false", place);
  block.only_pairs = only_pairs;
  Strings axes;
  for (const ValueSets* sets : {&block.axes, &block.each}) {
    for (const auto& [axis, values] : *sets) axes.push_back(axis);
  }
  const auto has_axes = [&](const AxisSet& set) {
    return std::all_of(axes.begin(), axes.end(), [&](auto& axis) { return set.find(axis); });
  };
  if (std::none_of(known.backends.begin(), known.backends.end(), has_axes)) {
    throw Error("{}: no compiler has all of {}; give host and CUDA axes a block each", place,
                join(axes, ", "));
  }
  if (json.contains("precisions"))
    block.precisions = read_precisions(json["precisions"], place + ".precisions");
  if (!json.contains("compilers")) {
    const auto first = std::find_if(known.backends.begin(), known.backends.end(), has_axes);
    if (!first->optional) return block;
    throw Error("{}: these axes need \"compilers\": [\"{}\"]", place, first->families.front());
  }
  for (const std::string& written : names_in(json["compilers"], place + ".compilers")) {
    const std::string name = toolchain::with_family_name(lower_case(written));
    const std::string family = name.substr(0, name.find('-'));
    if (!contains(known.families(), family)) {
      throw Error("{}.compilers: {}", place, unknown_name("compiler", written, known.families()));
    }
    if (!has_axes(known.axes_of(family))) {
      throw Error("{}.compilers: {} does not have all of {}", place, written, join(axes, ", "));
    }
    block.compilers.push_back(name);
  }
  return block;
}

Json list_at(const Json& json, const std::string& key) {
  Json list = json.value(key, Json::array());
  if (!list.is_array()) throw Error("{}: expected a list, found {}", key, list.type_name());
  return list;
}

std::vector<Block> read_blocks(const Json& json, const std::string& key, const Catalog& known) {
  std::vector<Block> blocks;
  for (const Json& block : list_at(json, key)) {
    blocks.push_back(read_block(block, fmt::format("{}[{}]", key, blocks.size()), known));
  }
  return blocks;
}

}  // namespace

Matrix parse_matrix(const Json& json, const Catalog& known) {
  require_keys(json, {"$schema", "schema", "about", "blocks", "other_versions", "exclude"},
               "top level");
  if (json.value("schema", Json(matrix_schema)) != matrix_schema) {
    throw Error("schema: this fpmatrix reads schema {}, not {}", matrix_schema,
                json["schema"].dump());
  }
  Matrix matrix;
  matrix.blocks = read_blocks(json, "blocks", known);
  matrix.other_versions = read_blocks(json, "other_versions", known);
  if (matrix.blocks.empty()) throw Error("blocks: a matrix needs at least one block");
  for (const Json& entry : list_at(json, "exclude")) {
    const std::string place = fmt::format("exclude[{}]", matrix.exclude.size());
    matrix.exclude.push_back(read_value_sets(entry, place, known));
    if (entry.empty()) throw Error("{}: an empty entry would exclude everything", place);
  }
  return matrix;
}

Matrix load_matrix(const std::string& name_or_file, const Catalog& known) {
  const fs::path folder = resource_path("variants/matrices");
  fs::path file = name_or_file;
  if (!file.has_parent_path() && !file.has_extension() && !fs::is_regular_file(file)) {
    file = folder / (lower_case(name_or_file) + ".json");
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().stem());
    if (!fs::exists(file)) {
      throw Error("{}", unknown_name("matrix", name_or_file, {names.begin(), names.end()}));
    }
  }
  const Json json = read_json(file);
  try {
    Matrix matrix = parse_matrix(json, known);
    matrix.name = file.stem();
    return matrix;
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

ValueSets parse_axis_filters(const Strings& filters, const Catalog& known) {
  ValueSets sets;
  for (const std::string& filter : filters) {
    const std::size_t equals = filter.find('=');
    if (equals == std::string::npos) throw Error("expected AXIS=VALUE, found '{}'", filter);
    const std::string axis = lower_case(trim(filter.substr(0, equals)));
    append(sets[axis], checked_values(axis, names_in(filter.substr(equals + 1), filter), known));
  }
  return sets;
}

}  // namespace fpmatrix::plan
