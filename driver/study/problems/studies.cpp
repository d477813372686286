#include "driver/study/problems/studies.hpp"

#include <cstring>

#include "driver/study/kernel/studied_kernels.hpp"
#include "support/resources.hpp"

namespace fpmatrix::problems {
namespace {

void add_measures(Json& row, const Json& result) {
  row["status"] = "ran";
  row["result"] = result["id"];
  row["differing"] = result["is_baseline"] ? Json(0) : result["difference"]["differing"];
  row["ulps_apart"] = result["is_baseline"] ? Json(0) : result["difference"]["max_ulp"];
  for (const char* key : {"max_ulp", "mean_ulp", "mean_digits"}) row[key] = result["accuracy"][key];
  if (result.contains("verdict")) row["verdict"] = result["verdict"];
  if (result.contains("order") && result["order"]["replayed"]) {
    row["order"] = result["order"]["words"];
  }
}

Json variant_row(const Json& document, const Json& instance, const Json& variant) {
  Json row;
  for (const char* key : {"id", "compiler", "toolchain", "axes", "flags", "status", "reason"}) {
    if (variant.contains(key)) row[key] = variant[key];
  }
  const auto lists_variant = [&](const Json& entry) {
    return contains(entry["variants"], variant["id"]);
  };
  for (const Json& result : instance["results"]) {
    if (lists_variant(result)) add_measures(row, result);
  }
  for (const Json& finding : document["findings"]) {
    if (finding["kernel"] == instance["kernel"] && finding["precision"] == instance["precision"] &&
        lists_variant(finding)) {
      row["finding"] = {{"status", finding["status"]}, {"mechanisms", finding["mechanisms"]}};
    }
  }
  return row;
}

Json case_rows(const Json& document, const Json& instance) {
  Json json;
  for (const char* key : {"kernel", "precision", "about", "n", "elements", "baseline"}) {
    json[key] = instance[key];
  }
  for (const Json& variant : document["variants"]) {
    if (variant["role"] != "matrix") continue;
    Json row = variant_row(document, instance, variant);
    // A variant that ran but has no result here does not support this precision, so it gets no row.
    if (row["status"] != "ran" || row.contains("result")) json["rows"].push_back(std::move(row));
  }
  return json;
}

}  // namespace

study::StudyRequest Studies::request(const std::string& name, const std::string& matrix) const {
  return {.matrix = resource_path("variants/matrices/problems/" + matrix + ".json"),
          .precisions = {"f32"},
          .timeout_seconds = 120,
          .output = folder_ / name,
          .jobs = jobs_};
}

Json Studies::run(const study::StudyRequest& request) {
  const Json document = study::study_kernels(request, study::StudySetup(request));
  for (const char* key : {"tool", "created", "machine"}) setup_[key] = document[key];
  for (const Json& compiler : document["compilers"]) {
    setup_["toolchains"][compiler["id"].get<std::string>()] = compiler["banner"];
  }
  Json cases = Json::array();
  for (const Json& instance : document["cases"]) cases.push_back(case_rows(document, instance));
  return cases;
}

std::vector<float> output_of(const study::StudyRequest& request, const Json& row) {
  const std::string bytes =
      read_file(request.work_folder() / (row["result"].get<std::string>() + ".out"));
  std::vector<float> values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

}  // namespace fpmatrix::problems
