#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "support/error.hpp"
#include "support/files.hpp"

namespace fpmatrix {
namespace {

const std::string scratch_prefix = "fpmatrix-";

/// Returns the name of the file that marks a scratch folder. It holds the machine's name, because
/// a lock on a shared disk may not be seen from another machine.
std::string marker_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("scratch-of-{}", host.data());
}

void remove_abandoned_folders(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().string().starts_with(scratch_prefix) || entry.is_symlink(ignored))
      continue;
    const int marker =
        open((entry.path() / marker_name()).c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (marker < 0) continue;
    // The marker is written to only once it is locked, so an empty one is still being made.
    struct stat status {};
    if (fstat(marker, &status) == 0 && status.st_uid == getuid() && status.st_size > 0 &&
        flock(marker, LOCK_EX | LOCK_NB) == 0) {
      fs::remove_all(entry.path(), ignored);
    }
    close(marker);
  }
}

}  // namespace

fs::path temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
}

ScratchFolder::ScratchFolder() {
  const fs::path parent = temporary_folder();
  static std::once_flag swept;
  std::call_once(swept, remove_abandoned_folders, parent);
  std::string pattern = parent / (scratch_prefix + "XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr) {
    throw Error("cannot make a scratch folder in {}: {}; TMPDIR chooses the place", parent.string(),
                std::strerror(errno));
  }
  const fs::path outer = fs::canonical(pattern);
  marker_ = open((outer / marker_name()).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (flock(marker_, LOCK_EX) == 0) std::ignore = write(marker_, "\n", 1);
  fs::create_directory(path_ = outer / "w");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  fs::remove_all(path_.parent_path(), ignored);
  close(marker_);
}

}  // namespace fpmatrix
