#include "driver/report/results/document.hpp"

#include <fmt/chrono.h>

#include "driver/code/reader.hpp"
#include "driver/report/results/summary.hpp"
#include "support/error.hpp"

namespace fpmatrix::results {
namespace {

const Strings list_keys = {"variants", "kernels", "cases", "findings", "static_findings"};

Json machine_json(const toolchain::Machine& machine) {
  Json json = toolchain::machine_facts(machine);
  for (const char* key : {"schema", "cpu_features", "loader_settings"}) json.erase(key);
  json["missing_views"] = missing_views();
  return json;
}

Json compilers_json(const std::vector<plan::Configuration>& plan) {
  Json list = Json::array();
  for (const plan::Configuration& configuration : plan) {
    const toolchain::Compiler& compiler = configuration.compiler();
    const Json entry = {{"id", compiler.id},
                        {"family", compiler.family},
                        {"backend", configuration.axis_set().backend},
                        {"version", compiler.version},
                        {"banner", compiler.banner},
                        {"path", compiler.path}};
    if (!contains(list, entry)) list.push_back(entry);
  }
  return list;
}

Json axes_json(const std::vector<plan::Configuration>& plan) {
  Json list = Json::array();
  for (const plan::AxisSet& set : plan::catalog().backends) {
    const auto is_of_set = [&](const plan::Configuration& each) {
      return &each.axis_set() == &set;
    };
    if (set.optional && std::none_of(plan.begin(), plan.end(), is_of_set)) continue;
    for (const plan::Axis& axis : set.axes) {
      list.push_back({{"backend", set.backend},
                      {"name", axis.name},
                      {"about", axis.about},
                      {"values", axis.value_names()}});
    }
  }
  return list;
}

Json mechanisms_json() {
  Json all = Json::object();
  for (const auto& [id, mechanism] : plan::catalog().mechanisms) {
    all[id] = {{"title", mechanism.title},
               {"summary", mechanism.summary},
               {"explanation", mechanism.explanation},
               {"turn_off", mechanism.turn_off}};
  }
  return all;
}

Json probes_json(const std::vector<backend::FlagVerdict>& probes) {
  Json list = Json::array();
  for (const backend::FlagVerdict& probe : probes) {
    list.push_back({{"toolchain", probe.compiler},
                    {"choice", probe.axis + "=" + probe.value},
                    {"flags", probe.flags},
                    {"status", probe.kind_name()}});
    if (!probe.reason.empty()) list.back()["reason"] = probe.reason;
  }
  return list;
}

/// Formats the document with one list entry on each line. This keeps the file small, and still
/// works with grep and diff.
std::string layout(const Json& document) {
  Strings members;
  for (const auto& member : document.items()) {
    const Json& value = member.value();
    Strings lines;
    for (const auto& entry : value.items()) {
      lines.push_back((value.is_object() ? dump_json(entry.key()) + ":" : "") +
                      dump_json(entry.value()));
    }
    std::string body = join(lines, ",\n");
    if (value.is_array()) body = fmt::format("[\n{}\n]", body);
    if (value.is_object()) body = fmt::format("{{\n{}\n}}", body);
    members.push_back(dump_json(member.key()) + ":" + body);
  }
  return "{" + join(members, ",\n") + "}\n";
}

}  // namespace

Json missing_views() {
  Json tools = Json::object();
  if (!code::disassembly_command(code::view_of(native_architecture), "")) tools["x86"] = "objdump";
  if (!code::disassembly_command(code::View::sass, "")) tools["sass"] = "nvdisasm";
  return tools;
}

Json begin_document(Json study, const toolchain::Machine& machine,
                    const std::vector<plan::Configuration>& plan,
                    const std::vector<backend::FlagVerdict>& probes) {
  Json document = {{"schema", schema},
                   {"tool", {{"name", "fpmatrix"}, {"version", FPMATRIX_VERSION}}},
                   {"created", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                   {"study", std::move(study)},
                   {"summary", nullptr},
                   {"machine", machine_json(machine)},
                   {"compilers", compilers_json(plan)},
                   {"axes", axes_json(plan)},
                   {"mechanisms", mechanisms_json()},
                   {"probes", probes_json(probes)}};
  for (const std::string& key : list_keys) document[key] = Json::array();
  document["diffs"] = Json::object();
  return document;
}

Json begin_variant(const plan::Configuration& configuration, const plan::Flags& flags,
                   bool planned) {
  return {{"id", configuration.id()},
          {"compiler", configuration.compiler().family},
          {"toolchain", configuration.compiler().id},
          {"backend", configuration.axis_set().backend},
          {"on_gpu", configuration.compiler().on_gpu},
          {"role", planned ? "matrix" : "follow-up"},
          {"axes", configuration.all_values()},
          {"flags", flags.compile},
          {"link_flags", flags.link}};
}

bool has_failed(const Json& variant) {
  return !contains(Strings{"ran", "built", "rejected", "ignored"},
                   variant.at("status").get<std::string>());
}

void save(Json& document, const fs::path& folder) {
  document["summary"] = summarise(document);
  write_file(folder / "results.json", layout(document));
}

fs::path results_file(const fs::path& folder_or_file) {
  return fs::is_directory(folder_or_file) ? folder_or_file / "results.json" : folder_or_file;
}

Json load(const fs::path& folder_or_file) {
  const fs::path file = results_file(folder_or_file);
  Json document = read_json(file);
  if (!document.is_object() || !document.value("schema", Json()).is_number_integer()) {
    throw Error("{}: not the results of an fpmatrix study: it has no integer `schema`",
                file.string());
  }
  if (document["schema"] > schema) {
    throw Error("{}: written by a newer fpmatrix, in schema {}; this one reads up to {}",
                file.string(), document["schema"].dump(), schema);
  }
  for (const std::string& key : list_keys) {
    if (document.contains(key) && document[key].is_array()) continue;
    throw Error("{}: not the results of an fpmatrix study: it has no list `{}`", file.string(),
                key);
  }
  return document;
}

}  // namespace fpmatrix::results
