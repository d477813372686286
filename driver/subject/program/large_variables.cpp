#include "driver/subject/program/large_variables.hpp"

#include "driver/numerics/saved/variable_files.hpp"
#include "driver/numerics/variables/listing.hpp"
#include "support/digest.hpp"

namespace fpmatrix::program {

std::string listing_key(std::string_view listing) {
  return Digest().add(listing).hex();
}

std::optional<fs::path> keep_copy(const fs::path& file, const std::string& listing) {
  static const ScratchFolder copies;
  static std::mutex mutex;
  static std::uintmax_t room =
      std::min(std::uintmax_t{8} << 30, fs::space(copies.path()).available / 2);
  const std::lock_guard lock(mutex);
  const fs::path copy = copies.path() / (listing_key(listing) + file.extension().string());
  if (fs::exists(copy)) return copy;
  if (fs::file_size(file) > room) return std::nullopt;
  room -= fs::file_size(file);
  fs::copy_file(file, copy);
  return copy;
}

std::optional<compare::Part> LargeVariables::find(std::string_view line,
                                                  const std::array<const Run*, 2>& runs,
                                                  const std::array<std::string_view, 2>& listings) {
  const auto name = runs[0]->kept_files.empty() ? std::nullopt : variables::digested_variable(line);
  if (!name) return std::nullopt;
  std::array<fs::path, 2> copies;
  for (const int side : {0, 1}) {
    const auto kept = runs[side]->kept_files.find(listing_key(listings[side]));
    if (kept == runs[side]->kept_files.end()) return std::nullopt;
    copies[side] = kept->second;
  }
  const std::lock_guard lock(mutex_);
  if (!known_.contains(copies)) {
    try {
      known_[copies] = compare::compare_variable_files(
          {arrays::load_bytes(copies[0]), arrays::load_bytes(copies[1])},
          {.tolerance = tolerance_});
    } catch (const Error&) {
      // The digests still show that the variables differ.
      known_[copies] = {};
    }
  }
  for (const compare::Part& part : known_.at(copies)) {
    if (part.variable == *name && part.unread.empty()) return part;
  }
  return std::nullopt;
}

}  // namespace fpmatrix::program
