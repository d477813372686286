#include "support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/error.hpp"
#include "support/process_starts.hpp"
#include "support/text.hpp"

namespace fpmatrix {
namespace {

const std::string copy_mark = "/fpmatrix-copy-of/";

}  // namespace

std::string read_file(const fs::path& path) {
  if (fs::is_directory(path)) throw Error("cannot read {}: it is a folder", path.string());
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  // A stream would hide a lack of memory, and return part of the file.
  std::string content;
  std::error_code no_size;
  if (const std::uintmax_t size = fs::file_size(path, no_size); !no_size) content.reserve(size);
  std::array<char, 1 << 16> piece;
  while (const std::streamsize count = file.rdbuf()->sgetn(piece.data(), piece.size()))
    content.append(piece.data(), count);
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  const fs::path partial = fmt::format("{}.{}.partial", path.string(), gettid());
  std::ofstream file(partial, std::ios::binary);
  file.write(content.data(), static_cast<std::streamsize>(content.size()));
  file.close();
  if (!file) {
    const std::string cause = std::strerror(errno);
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw Error("cannot write {}: {}", path.string(), cause);
  }
  fs::rename(partial, path);
}

void write_if_changed(const fs::path& path, std::string_view content) {
  if (!fs::exists(path) || read_file(path) != content) write_file(path, content);
}

void share_file(const fs::path& from, const fs::path& to) {
  if (fs::exists(to) && fs::equivalent(from, to)) return;
  const fs::path partial = to.string() + ".partial";
  fs::create_directories(to.parent_path());
  fs::remove(partial);
  std::error_code other_disk;
  fs::create_hard_link(from, partial, other_disk);
  if (other_disk) {
    const std::lock_guard writing(process_starts);
    fs::copy_file(from, partial);
  }
  fs::rename(partial, to);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && (path / "").string().starts_with((folder / "").string());
}

fs::path scratch_copy_path(const fs::path& scratch, const fs::path& folder) {
  return scratch.string() + copy_mark + folder.relative_path().string();
}

fs::path original_path(const fs::path& file) {
  const std::size_t mark = file.native().find(copy_mark);
  return mark == std::string::npos ? file
                                   : fs::path(file.native().substr(mark + copy_mark.size() - 1));
}

std::optional<fs::path> find_program(const std::string& name) {
  const auto runnable = [](const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
  };
  if (has_text(name, "/")) {
    return runnable(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  }
  const char* search_path = std::getenv("PATH");
  for (const std::string_view folder : split(search_path != nullptr ? search_path : "", ':')) {
    const fs::path candidate = fs::path(folder) / name;
    if (runnable(candidate)) return fs::absolute(candidate);
  }
  return std::nullopt;
}

FolderLock::FolderLock(const fs::path& folder) {
  fs::create_directories(folder);
  descriptor_ = open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error("cannot write in {}: {}", folder.string(), std::strerror(errno));
  // Some cluster file systems have no locks, so only a lock held by another process is an error.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error("another fpmatrix is working here: it holds {}", (folder / "lock").string());
  }
}

FolderLock::~FolderLock() {
  close(descriptor_);
}

}  // namespace fpmatrix
