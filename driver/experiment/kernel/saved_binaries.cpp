#include "driver/experiment/kernel/saved_binaries.hpp"

#include "driver/experiment/saved_file.hpp"

namespace fpmatrix::experiment {
namespace {

std::string observation_key(const std::string& variant, const kernel::Case& instance) {
  return fmt::format("{} {} {}", variant, instance.symbol(), instance.size);
}

Json saved_binary(const std::string& variant, const KernelBinary& binary) {
  Json listings = Json::array();
  for (const auto& [view, file] : binary.product.listings) {
    listings.push_back({view, file.filename()});
  }
  return {{"variant", variant},
          {"symbols", binary.symbols},
          {"compiled", binary.compiled.filename()},
          {"program", binary.product.program.filename()},
          {"listings", listings},
          {"commands", binary.commands},
          {"failure", binary.failure}};
}

KernelBinary restored_binary(const Json& json, const fs::path& folder) {
  KernelBinary binary{.symbols = json.at("symbols"),
                      .commands = json.at("commands"),
                      .failure = json.at("failure")};
  binary.compiled = folder / json.at("compiled").get<std::string>();
  if (!binary.failure.empty()) return binary;
  binary.product.program = saved_file(folder, json.at("program"));
  for (const Json& listing : json.at("listings")) {
    binary.product.listings[listing.at(0)] = saved_file(folder, listing.at(1));
  }
  return binary;
}

/// Merges two shards' results for one variant and case. A failure wins over a success, and two
/// different outputs make the case nondeterministic.
kernel::JobResult merged_result(const kernel::JobResult& one, const kernel::JobResult& other) {
  if (one.status != other.status) return one.status > other.status ? one : other;
  if (one.result != other.result) return varying;
  return one.nanoseconds.empty() ? other : one;
}

}  // namespace

SavedBinaries::SavedBinaries(const Json& work, const fs::path& folder) {
  std::set<std::string> known;
  for (const Json& json : work.at("binaries")) {
    if (!known.insert(dump_json({json.at("variant"), json.at("compiled")})).second) continue;
    binaries_.emplace(json.at("variant"), restored_binary(json, folder));
  }
  for (const Json& it : work.at("observations")) {
    const kernel::JobResult seen{it.at(1), it.at(2), it.at(3), it.at(4), it.at(5), it.at(6)};
    const auto [entry, is_new] = observations_.emplace(it.at(0), seen);
    if (!is_new) entry->second = merged_result(entry->second, seen);
  }
}

const KernelBinary* SavedBinaries::binary(const plan::Configuration& variant,
                                          const kernel::Case& instance) const {
  if (binaries_.empty()) return nullptr;
  // The binary with the most symbols comes from the shard that the variant was assigned to.
  const KernelBinary* fullest = nullptr;
  for (auto [entry, end] = binaries_.equal_range(variant.id()); entry != end; ++entry) {
    const KernelBinary& binary = entry->second;
    if (!contains(binary.symbols, instance.symbol())) continue;
    if (fullest == nullptr || binary.symbols.size() > fullest->symbols.size()) fullest = &binary;
  }
  return fullest;
}

const kernel::JobResult* SavedBinaries::observation(const plan::Configuration& variant,
                                                    const kernel::Case& instance) const {
  const auto found = observations_.find(observation_key(variant.id(), instance));
  return found == observations_.end() ? nullptr : &found->second;
}

Strings SavedBinaries::variants_for(const kernel::Case& instance) const {
  Strings ids;
  for (const auto& [id, binary] : binaries_) {
    const bool is_new = ids.empty() || ids.back() != id;
    if (is_new && contains(binary.symbols, instance.symbol())) ids.push_back(id);
  }
  return ids;
}

Json SavedBinaries::saved_with(const std::map<std::string, Variant>& variants) const {
  Json work = {{"binaries", Json::array()}, {"observations", Json::array()}};
  std::set<std::pair<std::string, fs::path>> known;
  const auto add = [&](const std::string& id, const KernelBinary& binary) {
    const bool is_new = known.emplace(id, binary.compiled).second;
    if (is_new) work["binaries"].push_back(saved_binary(id, binary));
  };
  for (const auto& [id, binary] : binaries_) add(id, binary);
  for (const auto& [id, variant] : variants) {
    for (const KernelBinary& binary : variant.binaries) add(id, binary);
    for (const auto& [instance, it] : variant.observations) {
      if (it.status != kernel::Status::ran && it.status < kernel::Status::crashed) continue;
      work["observations"].push_back({observation_key(id, *instance), it.status, it.reason,
                                      it.result, it.mxcsr, it.x87_control, it.nanoseconds});
    }
  }
  return work;
}

}  // namespace fpmatrix::experiment
