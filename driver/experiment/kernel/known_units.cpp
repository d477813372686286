#include "driver/experiment/kernel/known_units.hpp"

#include "driver/subject/kernel/sources.hpp"
#include "support/digest.hpp"
#include "support/resources.hpp"
#include "support/shortcuts.hpp"

namespace fpmatrix::experiment {
namespace {

const std::string units_file = "units.json";

}  // namespace

KnownUnits::KnownUnits(fs::path folder, const std::vector<kernel::KernelFile>& kernels)
    : folder_(std::move(folder)), edition_(digest_of_file_dates({"kernels/include"})) {
  std::set<std::string> current;
  for (const kernel::KernelFile& kernel : kernels) {
    if (!kernel::is_copied_in(kernel)) continue;
    current.insert(digests_[kernel.name] =
                       Digest().add(kernel.path.string()).add(kernel.source).hex());
  }
  if (!takes_shortcuts || !fs::exists(folder_ / units_file)) return;
  const Json saved = read_json(folder_ / units_file);
  if (saved.at("edition") != edition_) return;
  earlier_sources_ = saved.at("sources");
  for (const auto& entry : saved.at("contents").items()) {
    Unit& unit = units_[entry.key()] = {folder_ / entry.key()};
    contents_[entry.key()] = entry.value();
    if (!fs::exists(unit.source)) continue;
    for (const auto& symbol : entry.value().items()) {
      if (current.contains(symbol.value())) unit.symbols.push_back(symbol.key());
    }
  }
}

const KnownUnits::Unit* KnownUnits::find(const Strings& recipe, const kernel::Case& instance) {
  const std::string key = shell_join(recipe);
  const auto sources = earlier_sources_.find(key);
  if (sources == earlier_sources_.end()) return nullptr;
  for (const std::string& source : sources->second) {
    const Unit& unit = units_.at(source);
    if (!contains(unit.symbols, instance.symbol())) continue;
    if (!contains(used_sources_[key], source)) used_sources_[key].push_back(source);
    return &unit;
  }
  return nullptr;
}

void KnownUnits::note(const Strings& recipe, const fs::path& source, const kernel::Cases& cases) {
  Json content;
  for (const kernel::Case* instance : cases) {
    const auto digest = digests_.find(instance->kernel->name);
    if (digest == digests_.end()) return;
    content[instance->symbol()] = digest->second;
  }
  contents_[source.filename()] = std::move(content);
  used_sources_[shell_join(recipe)].push_back(source.filename());
}

void KnownUnits::forget() const {
  fs::remove(folder_ / units_file);
}

void KnownUnits::save() const {
  if (used_sources_.empty()) return;
  std::map<std::string, Json> contents;
  for (const auto& [recipe, sources] : used_sources_) {
    for (const std::string& source : sources) contents.try_emplace(source, contents_.at(source));
  }
  write_file(
      folder_ / units_file,
      dump_json({{"edition", edition_}, {"sources", used_sources_}, {"contents", contents}}));
}

}  // namespace fpmatrix::experiment
