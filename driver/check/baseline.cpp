#include "driver/check/baseline.hpp"

#include "support/error.hpp"
#include "support/json.hpp"

namespace fpmatrix::check {
namespace {

constexpr int baseline_schema = 1;
const std::string subject_key = "baseline_of";

void refuse_conflict_marks(const fs::path& file) {
  const std::string text = read_file(file);
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>")) {
      throw Error("{}:{}: a merge conflict was left here; take one side, or --record again",
                  file.string(), number);
    }
  }
}

Record record_from(const Json& json) {
  return {.name = json.at("with"),
          .compiler = json.at("compiler"),
          .version = json.at("version"),
          .other_compilers = json.value("other_compilers", Strings()),
          .flags = json.at("flags"),
          .source_flags = json.value("source_flags", Facts()),
          .headers = json.at("other_headers"),
          .outputs = json.at("outputs"),
          .unnamed_outputs = json.contains("unnamed_outputs")
                                 ? std::optional(json.at("unnamed_outputs").get<Strings>())
                                 : std::nullopt,
          .tolerances = json.value("tolerances", RecordedOutputs())};
}

Json record_json(const Record& record) {
  Json json = {{"with", record.name},       {"compiler", record.compiler},
               {"version", record.version}, {"flags", record.flags},
               {"outputs", record.outputs}, {"other_headers", record.headers}};
  if (!record.other_compilers.empty()) json["other_compilers"] = record.other_compilers;
  if (!record.source_flags.empty()) json["source_flags"] = record.source_flags;
  if (record.unnamed_outputs) json["unnamed_outputs"] = *record.unnamed_outputs;
  if (!record.tolerances.empty()) json["tolerances"] = record.tolerances;
  return json;
}

}  // namespace

Baseline read_baseline(const fs::path& file) {
  if (!fs::exists(file)) {
    throw Error("there is no baseline {}; --record writes one", file.string());
  }
  refuse_conflict_marks(file);
  const Json json = read_json(file);
  if (!json.contains(subject_key)) {
    throw Error("{} is no baseline of fpmatrix check: it has no \"{}\"", file.string(),
                subject_key);
  }
  try {
    if (json.at("schema") != baseline_schema) {
      throw Error("{} has schema {}, and this fpmatrix reads schema {}", file.string(),
                  dump_json(json.at("schema")), baseline_schema);
    }
    Baseline baseline{json.at(subject_key),
                      json.at("ignore"),
                      {},
                      {json.at("machine"), json.at("inputs"), json.at("sources")}};
    if (json.contains("all_digits")) {
      baseline.digits = json.at("all_digits") == "streams" ? program::Digits::in_streams
                                                           : program::Digits::in_strings_too;
    }
    for (const Json& build : json.at("builds")) {
      if (baseline.builds.emplace_back(record_from(build)).outputs.empty()) {
        throw Error("{} is damaged: a build has no outputs", file.string());
      }
    }
    if (baseline.builds.empty()) throw Error("{} is damaged: it has no builds", file.string());
    return baseline;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error("{} is damaged: {}", file.string(), message.substr(message.find("] ") + 2));
  }
}

bool was_baseline(const fs::path& file) {
  const std::string text = read_file(file);
  return trim(text).empty() || has_text(text, '"' + subject_key + '"');
}

std::string baseline_text(const Baseline& baseline) {
  Json json = {{"schema", baseline_schema},
               {subject_key, baseline.subject},
               {"builds", Json::array()},
               {"ignore", baseline.ignore},
               {"machine", baseline.dependencies.machine},
               {"inputs", baseline.dependencies.inputs},
               {"sources", baseline.dependencies.sources}};
  if (baseline.digits != program::Digits::as_written)
    json["all_digits"] = baseline.digits == program::Digits::in_streams ? "streams" : "strings";
  for (const Record& record : baseline.builds) json["builds"].push_back(record_json(record));
  return dump_json(json, 2) + "\n";
}

std::string storable(std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (std::all_of(text.begin(), text.end(), is_ascii) || Json::parse(dump_json(text)) == text) {
    return std::string(text);
  }
  std::string spelled;
  for (const unsigned char byte : text) {
    spelled += is_ascii(byte) ? std::string(1, byte) : fmt::format("\\x{:02x}", byte);
  }
  return spelled;
}

}  // namespace fpmatrix::check
