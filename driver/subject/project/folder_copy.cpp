#include "driver/subject/project/folder_copy.hpp"

#include <deque>
#include <fstream>
#include <map>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace fpmatrix::project {
namespace {

constexpr std::size_t most_entries = 200'000;
constexpr std::uintmax_t most_bytes = std::uintmax_t{4} << 30;

constexpr std::chrono::hours age_of_products(24 * 365 * 30);

struct CopyEntry {
  fs::file_type type;
  fs::path from;  ///< For a link, the target that the new link gets.
  fs::path to;
};

/// Lists what the copy will hold, each folder before its content.
class CopyPlan {
 public:
  CopyPlan(const fs::path& folder, const std::vector<fs::path>& excluded, const fs::path& copy)
      : folder_(folder), excluded_(excluded), copy_(copy) {
    add_tree(folder, copy);
    for (; !links_.empty(); links_.pop_front()) add_link(links_.front());
  }

  [[nodiscard]] const std::vector<CopyEntry>& entries() const { return entries_; }

 private:
  void add(CopyEntry entry) {
    if (entry.type == fs::file_type::regular) bytes_ += fs::file_size(entry.from);
    entries_.push_back(std::move(entry));
    if (entries_.size() <= most_entries && bytes_ <= most_bytes) return;
    throw Error(
        "the project is built in a copy of {}, which is past the limit of {} files or {} GiB{}",
        folder_.string(), most_entries, most_bytes >> 30, last_link_);
  }

  void add_tree(const fs::path& from, const fs::path& to) {
    copies_[from] = to;
    add({fs::status(from).type(), from, to});
    if (!fs::is_directory(from)) return;
    for (fs::recursive_directory_iterator entry(from,
                                                fs::directory_options::skip_permission_denied);
         entry != fs::end(entry); ++entry) {
      const fs::path& path = entry->path();
      const fs::path target = to / path.lexically_relative(from);
      std::error_code unreadable;
      if (path.filename() == ".git" || contains(excluded_, path) ||
          (!entry->is_symlink() && fs::exists(path / ".fpmatrix", unreadable))) {
        entry.disable_recursion_pending();
      } else if (entry->is_symlink()) {
        links_.push_back({fs::file_type::symlink, path, target});
      } else if (copies_.contains(path)) {
        add({fs::file_type::symlink, copies_.at(path), target});
        entry.disable_recursion_pending();
      } else if (entry->is_directory() || entry->is_regular_file()) {
        add({entry->status().type(), path, target});
      }
    }
  }

  void add_link(const CopyEntry& link) {
    std::error_code circular;
    const fs::path target =
        fs::weakly_canonical(link.from.parent_path() / fs::read_symlink(link.from), circular);
    if (circular) return;
    for (fs::path above = target; above.has_relative_path(); above = above.parent_path()) {
      if (!copies_.contains(above)) continue;
      const fs::path& copied = copies_.at(above);
      return add({link.type, above == target ? copied : copied / target.lexically_relative(above),
                  link.to});
    }
    if (target == "/dev/null") {
      add({link.type, target, link.to});
    } else if (fs::is_directory(target) || fs::is_regular_file(target)) {
      last_link_ = fmt::format(" with what the link {} leads to ({})",
                               link.to.lexically_relative(copy_).string(), target.string());
      add_tree(target, link.to);
    }
    // Any other link is left out, because writing through it would create its target.
  }

  fs::path folder_;
  std::vector<fs::path> excluded_;
  fs::path copy_;
  std::map<fs::path, fs::path> copies_;  ///< The destination of each tree listed so far.
  std::deque<CopyEntry> links_;
  std::vector<CopyEntry> entries_;
  std::uintmax_t bytes_ = 0;
  std::string last_link_;  ///< Names the last link that was followed, for the error message.
};

}  // namespace

bool is_build_product(const fs::path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\177ELF" || start == "!<ar" || start == "!<th" || file.extension() == ".o";
}

bool is_new(const fs::path& product) {
  return fs::last_write_time(product) > fs::file_time_type::clock::now() - age_of_products / 2;
}

void copy_folder(const fs::path& folder, const std::vector<fs::path>& excluded,
                 const fs::path& copy) {
  const auto long_ago = fs::file_time_type::clock::now() - age_of_products;
  const CopyPlan plan(folder, excluded, copy);
  for (const auto& [type, from, to] : plan.entries()) {
    check_interrupt();
    if (type == fs::file_type::symlink) {
      fs::create_symlink(from, to);
    } else if (type == fs::file_type::directory) {
      fs::create_directories(to);
    } else {
      fs::copy_file(from, to);
      fs::last_write_time(to, is_build_product(from) ? long_ago : fs::last_write_time(from));
    }
  }
}

}  // namespace fpmatrix::project
