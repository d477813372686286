#include "driver/report/results/saved_code.hpp"

#include <set>
#include "driver/code/reader.hpp"
#include "driver/report/results/document.hpp"
#include "support/error.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::results {
namespace {

/// Reads a listing. Throws Error if its content does not match the digest in its file name.
code::Listing saved_listing(code::View view, const fs::path& file) {
  const std::string text = read_file(file);
  if (StoredDigest().add(text).hex() != file.stem())
    throw Error("{}: changed since the study wrote it; delete it and run the study again",
                file.string());
  return code::parse_listing(view, text);
}

}  // namespace

code::View SavedCode::view(code::View for_cuda) const {
  if (on_device()) return for_cuda;
  return views.empty() ? code::View::x86 : views.begin()->first;
}

code::Modes SavedCode::modes() const {
  if (!variant->contains("control")) return {};
  const auto word = [&](const char* name) {
    return static_cast<unsigned>(
        std::strtoul(variant->at("control").at(name).get<std::string>().c_str(), nullptr, 16));
  };
  return {word("mxcsr"), word("x87")};
}

bool SavedCode::load(const fs::path& study, const std::string& symbol) {
  views.clear();
  const Json listings = variant->value("listings", Json::object());
  for (const code::View view : code::all_views) {
    for (const Json& name : listings.value(code::view_name(view), Json::array())) {
      const fs::path file = results_file(study).parent_path() / name.get<std::string>();
      const code::Listing listing = saved_listing(view, file);
      if (listing.functions.contains(symbol)) views[view] = code::with_callees(listing, symbol);
    }
  }
  if (views.contains(code::View::sass) && views.contains(code::View::ptx)) {
    code::settle_with_ptx(views[code::View::ptx], views[code::View::sass]);
  }
  return !views.empty() || listings.empty();
}

const Json& entry_named(const Json& list, const char* key, const std::string& name,
                        std::string_view what) {
  Strings known;
  for (const Json& entry : list) {
    if (entry.at(key) == name) return entry;
    known.push_back(entry.at(key));
  }
  throw Error("{}", unknown_name(what, name, known));
}

const Json& variant_named(const Json& variants, const std::string& id) {
  const auto choices = [](std::string_view text) {
    std::set<std::string_view> parts;
    for (const std::string_view part : split(text, ',')) parts.insert(trim(part));
    return parts;
  };
  for (const Json& variant : variants) {
    const std::string& full = variant.at("id").get_ref<const std::string&>();
    const std::string versionless = variant.at("compiler").get<std::string>() +
                                    full.substr(std::min(full.find(','), full.size()));
    if (choices(full) == choices(id) || choices(versionless) == choices(id)) return variant;
  }
  return entry_named(variants, "id", id, "variant");
}

}  // namespace fpmatrix::results
