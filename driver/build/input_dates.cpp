#include "driver/build/input_dates.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <utility>

#include "driver/build/include_folders.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace fpmatrix::build {
namespace {

/// These files have a line for each input, or each folder of headers: a stamp, a tab, and its path.
const std::string dates_file = "input-dates";
const std::string listings_file = "header-listings";

using Stamps = std::map<std::string, std::string>;

std::string stamp_of(const fs::path& file) {
  std::error_code missing;
  const std::string target = fs::is_symlink(file, missing)
                                 ? " " + Digest().add(fs::canonical(file, missing).string()).hex()
                                 : "";
  return fmt::format("{} {}{}", fs::last_write_time(file, missing).time_since_epoch().count(),
                     fs::file_size(file, missing), target);
}

Stamps noted_stamps(const fs::path& list) {
  Stamps stamps;
  if (!fs::exists(list)) return stamps;
  const std::string text = read_file(list);
  for (const std::string_view line : split_lines(text)) {
    const std::size_t tab = line.find('\t');
    stamps.emplace(line.substr(tab + 1), line.substr(0, tab));
  }
  return stamps;
}

void save_stamps(const fs::path& list, const Stamps& stamps) {
  std::string text;
  for (const auto& [file, stamp] : stamps) text += fmt::format("{}\t{}\n", stamp, file);
  write_if_changed(list, text);
}

/// Returns the file that an input names. An unusual name is listed as a link in the build folder.
fs::path named_file(const fs::path& input, const fs::path& folder) {
  std::error_code no_link;
  const fs::path target = lies_in(input, folder) ? fs::read_symlink(input, no_link) : fs::path();
  return target.empty() ? input : target;
}

/// Lists the folders again, and returns whether any of them has changed.
bool update_listings(const fs::path& folder, const Stamps& inputs, Stamps& listings) {
  std::set<std::string> names;
  for (const auto& [input, stamp] : inputs) {
    for (const fs::path& part : named_file(input, folder)) names.insert(part);
  }
  bool has_changed = false;
  for (auto& [searched, listing] : listings) {
    const std::string now = header_listing(searched, names);
    has_changed |= std::exchange(listing, now) != now;
  }
  save_stamps(folder / listings_file, listings);
  return has_changed;
}

/// Returns true the first time that this process asks about the folder.
bool is_first_use(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> used;
  const std::lock_guard lock(mutex);
  return used.insert(fs::weakly_canonical(folder)).second;
}

}  // namespace

void note_input_dates(const fs::path& folder, const std::set<fs::path>& inputs,
                      const std::set<fs::path>& searched) {
  Stamps stamps = noted_stamps(folder / dates_file);
  Stamps listings = noted_stamps(folder / listings_file);
  const std::size_t known = stamps.size() + listings.size();
  for (const fs::path& input : inputs) {
    if (!stamps.insert_or_assign(input, stamp_of(input)).second) continue;
    // A quoted name is sought beside the file that includes it.
    const fs::path beside = named_file(input, folder).parent_path();
    if (!lies_in(beside, "/usr") || lies_in(beside, fs::current_path()))
      listings.try_emplace(beside);
  }
  for (const fs::path& path : searched) listings.try_emplace(path);
  std::erase_if(listings, [&](const auto& listing) { return lies_in(listing.first, folder); });
  if (stamps.size() + listings.size() > known) update_listings(folder, stamps, listings);
  save_stamps(folder / dates_file, stamps);
}

void forget_builds_of_replaced_inputs(const fs::path& folder) {
  const fs::path log = folder / ".ninja_log";
  // Later changes to the listings come from fpmatrix's own copies of sources.
  const bool checks_listings = is_first_use(folder);
  if (!fs::exists(log)) return;
  const auto last_build = fs::last_write_time(log);
  Stamps stamps = noted_stamps(folder / dates_file);
  for (auto& [file, stamp] : stamps) {
    std::error_code missing;
    const auto date = fs::last_write_time(file, missing);
    if (missing) continue;
    const std::string now = stamp_of(file);
    if (std::exchange(stamp, now) != now && date <= last_build) fs::remove(log);
  }
  if (checks_listings) {
    Stamps listings = noted_stamps(folder / listings_file);
    if (!fs::exists(folder / listings_file) || update_listings(folder, stamps, listings))
      fs::remove(log);
  }
  save_stamps(folder / dates_file, stamps);
}

}  // namespace fpmatrix::build
