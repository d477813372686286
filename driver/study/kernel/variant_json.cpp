#include "driver/study/kernel/variant_json.hpp"

#include <mutex>
#include <regex>

#include "driver/code/reader.hpp"
#include "driver/report/results/document.hpp"
#include "support/parallel.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::study {
namespace {

/// Sets the variant's status to the worst status among its cases.
void add_status(Json& json, const experiment::Variant& variant) {
  const kernel::Case* culprit = nullptr;
  kernel::JobResult worst{kernel::Status::built, "it has none of the cases studied"};
  for (const auto& [instance, observation] : variant.observations) {
    if (culprit == nullptr || std::pair(observation.status, culprit->symbol()) >
                                  std::pair(worst.status, instance->symbol())) {
      culprit = instance;
      worst = observation;
    }
    if (observation.mxcsr != 0 && !json.contains("control")) {
      json["control"] = {{"mxcsr", fmt::format("{:#06x}", observation.mxcsr)},
                         {"x87", fmt::format("{:#06x}", observation.x87_control)}};
    }
  }
  json["status"] = kernel::status_name(worst.status);
  if (worst.status >= kernel::Status::crashed) {
    json["reason"] =
        fmt::format("{} {}: {}", culprit->kernel->name, culprit->precision->name, worst.reason);
  } else if (worst.status != kernel::Status::ran) {
    json["reason"] = worst.reason;
  }
}

Json variant_json(const experiment::Variant& variant, bool planned, const backend::Backend& backend,
                  const ListingFolder& listings) {
  Json json =
      results::begin_variant(variant.configuration, backend.flags(variant.configuration), planned);
  add_status(json, variant);
  json["commands"] = Json::array();
  json["listings"] = Json::object();
  for (const experiment::KernelBinary& binary : variant.binaries) {
    for (const Strings& command : binary.commands) {
      const Json line = shell_join(command);
      if (!contains(json["commands"], line)) json["commands"].push_back(line);
    }
    if (!binary.failure.empty()) json["log"] = fmt::format("{:.4000}", binary.failure);
    for (const auto& [view, file] : binary.product.listings) {
      json["listings"][code::view_name(view)].push_back(listings.copy_of(file));
    }
  }
  return json;
}

}  // namespace

ListingFolder::ListingFolder(fs::path output, const experiment::KernelExperiments& experiments,
                             int jobs)
    : output_(std::move(output)) {
  std::vector<std::pair<code::View, fs::path>> listings;
  for (const auto& [id, variant] : experiments.variants()) {
    for (const experiment::KernelBinary& binary : variant.binaries) {
      for (const auto& [view, file] : binary.product.listings) {
        if (kept_.try_emplace(file).second) listings.emplace_back(view, file);
      }
    }
  }
  std::mutex writing;
  parallel_for(listings.size(), jobs, [&](std::size_t k) {
    const auto& [view, file] = listings[k];
    const std::string text = code::compact_listing(view, read_file(file));
    const std::string& copy = kept_.at(file) =
        fmt::format("code/{}.{}", StoredDigest().add(text).hex(), code::view_name(view));
    const std::lock_guard lock(writing);
    if (!fs::exists(output_ / copy)) write_file(output_ / copy, text);
  });
}

void ListingFolder::remove_stale() const {
  std::set<fs::path> current;
  for (const auto& [listing, name] : kept_) current.insert(output_ / name);
  const std::regex ours(R"([0-9a-f]{16}\.(x86|ptx|sass))");
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(output_ / "code", absent)) {
    if (!current.contains(entry.path()) &&
        std::regex_match(entry.path().filename().string(), ours)) {
      fs::remove(entry.path());
    }
  }
}

Json variants_json(const experiment::KernelExperiments& experiments,
                   const std::vector<plan::Configuration>& plan, const backend::Backends& backends,
                   const ListingFolder& listings) {
  Json list = Json::array();
  std::set<std::string> planned;
  for (const plan::Configuration& configuration : plan) {
    planned.insert(configuration.id());
    list.push_back(variant_json(experiments.variant(configuration), true,
                                backends.of(configuration), listings));
  }
  for (const auto& [id, variant] : experiments.variants()) {
    if (planned.contains(id) || variant.observations.empty()) continue;
    list.push_back(variant_json(variant, false, backends.of(variant.configuration), listings));
  }
  return list;
}

}  // namespace fpmatrix::study
