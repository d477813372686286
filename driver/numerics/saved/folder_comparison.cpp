// Pairs the files of two folders by their relative names.

#include <set>

#include "driver/numerics/saved/saved_outputs.hpp"
#include "support/interrupt.hpp"

namespace fpmatrix::compare {
namespace {

using PathPair = std::array<fs::path, 2>;

const std::string special_file = "pipe, socket or device";

/// Says what is at a path, after following any link. Returns nothing if there is nothing.
std::optional<std::string> entry_words(const fs::path& path) {
  std::error_code leads_nowhere;
  const fs::file_status status = fs::status(path, leads_nowhere);
  if (fs::is_regular_file(status)) return "file";
  if (fs::is_directory(status)) return "folder";
  if (fs::exists(status)) return special_file;
  if (fs::is_symlink(path)) return "broken link to " + fs::read_symlink(path).string();
  return std::nullopt;
}

class FolderWalk {
 public:
  explicit FolderWalk(const CompareRequest& request) : request_(request) {}

  Parts parts;

  void add_folders(const PathPair& folders, const fs::path& name) {
    // A link may lead back to two folders that are being compared already.
    const PathPair real = {fs::canonical(folders[0]), fs::canonical(folders[1])};
    if (contains(open_, real)) return;
    std::set<fs::path> children;
    for (const fs::path& folder : folders) {
      for (const auto& entry : fs::directory_iterator(folder))
        children.insert(entry.path().filename());
    }
    open_.push_back(real);
    for (const fs::path& child : children)
      add({folders[0] / child, folders[1] / child}, name / child);
    open_.pop_back();
  }

 private:
  void add(const PathPair& paths, const fs::path& name) {
    check_interrupt();
    try {
      add_readable(paths, name);
    } catch (const Error& error) {
      parts.push_back({.file = name, .unread = error.what()});
    } catch (const fs::filesystem_error& error) {
      parts.push_back({.file = name, .unread = message_of(error)});
    }
  }

  void add_readable(const PathPair& paths, const fs::path& name) {
    const auto a = entry_words(paths[0]);
    const auto b = entry_words(paths[1]);
    Part part{.file = name};
    if (a != b) {
      part.add_difference(a && b ? "type" : "presence", a, b);
    } else if (a == "file") {
      return add_files(paths, name);
    } else if (a != "folder") {
      // Opening a pipe could wait for ever.
      if (a == special_file) part.unread = "it is a " + special_file;
    } else if (!fs::is_symlink(paths[0]) || !fs::equivalent(paths[0], paths[1])) {
      // Two links to one folder, such as that of the inputs, are equal without being read.
      return add_folders(paths, name);
    }
    parts.push_back(std::move(part));
  }

  void add_files(const PathPair& paths, const fs::path& name) {
    Parts found =
        compare_as_parts({arrays::load_bytes(paths[0]), arrays::load_bytes(paths[1])}, request_);
    if (found.empty()) found.emplace_back();
    for (Part& part : found) {
      part.file = name;
      parts.push_back(std::move(part));
    }
  }

  const CompareRequest& request_;
  std::vector<PathPair> open_;
};

}  // namespace

Parts compare_folders(const CompareRequest& request) {
  FolderWalk walk(request);
  walk.add_folders({request.files[0], request.files[1]}, "");
  if (walk.parts.empty())
    throw Error("neither {} nor {} holds a file", request.files[0], request.files[1]);
  return walk.parts;
}

}  // namespace fpmatrix::compare
