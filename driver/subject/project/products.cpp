#include "driver/subject/project/products.hpp"

#include "driver/subject/project/folder_copy.hpp"

namespace fpmatrix::project {
namespace {

using Files = std::vector<fs::path>;

/// Returns the output that the file is, or is a copy of. Returns an empty path if there is none.
fs::path origin_of(const fs::path& file, const Files& outputs) {
  if (contains(outputs, file)) return file;
  // Of several outputs with one name, the one whose path ends in the same way is meant.
  const auto shared_ending = [&](const fs::path& output) {
    const std::string& path = output.native();
    return std::mismatch(path.rbegin(), path.rend(), file.native().rbegin(), file.native().rend())
               .first -
           path.rbegin();
  };
  fs::path best;
  for (const fs::path& output : outputs) {
    if (fs::exists(output) && fs::file_size(output) == fs::file_size(file) &&
        read_file(output) == read_file(file))
      return output;
    if (output.filename() == file.filename() && shared_ending(output) > shared_ending(best))
      best = output;
  }
  return best;
}

}  // namespace

Products::Products(const Graph& graph, const fs::path& folder) {
  const Files libraries = graph.shared_libraries();
  Files outputs = graph.executables();
  append(outputs, libraries);
  Files unknown;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file() || !is_build_product(entry.path())) continue;
    const fs::path file = fs::weakly_canonical(entry.path());
    if (const fs::path origin = origin_of(file, outputs); !origin.empty()) {
      (contains(libraries, origin) ? libraries_ : executables_)[origin].push_back(entry.path());
    } else if (has_text(file.filename().native(), ".so") && lies_in(file, folder) && is_new(file)) {
      unknown.push_back(entry.path());
    }
  }
  // If one library is gone and one is new, the build has renamed it.
  Files gone = libraries;
  std::erase_if(gone, [&](auto& one) { return libraries_.contains(one) || fs::exists(one); });
  if (gone.size() == 1 && unknown.size() == 1) libraries_[gone[0]] = std::exchange(unknown, {});
  for (const fs::path& file : unknown) unknown_.push_back(file.filename());
}

std::vector<fs::path> Products::copies_of(const fs::path& executable) const {
  Files copies = executables_.contains(executable) ? executables_.at(executable) : Files();
  std::erase(copies, executable);
  return copies;
}

}  // namespace fpmatrix::project
