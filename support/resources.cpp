#include "support/resources.hpp"

#include <cstdlib>
#include <set>
#include <vector>

#include "support/digest.hpp"
#include "support/installation.hpp"

namespace fpmatrix {
namespace {

std::vector<fs::path> tool_folders() {
  std::vector<fs::path> folders;
  if (const auto nvcc = find_program("nvcc")) folders.push_back(fs::canonical(*nvcc).parent_path());
  if (const char* home = std::getenv("CUDA_HOME")) folders.push_back(fs::path(home) / "bin");
  folders.emplace_back("/usr/local/cuda/bin");
  folders.push_back(bundle_prefix() / "bin");
  // NVIDIA's wheels put their programs in site-packages/nvidia/cu13/bin.
  for (const fs::path& packages : own_python_packages()) {
    for (const fs::path& cuda : entries_starting(packages / "nvidia", "cu"))
      folders.push_back(cuda / "bin");
  }
  return folders;
}

}  // namespace

fs::path resource_path(const fs::path& relative) {
  return fs::weakly_canonical(install_prefix() / "share/fpmatrix" / relative);
}

fs::path helper_folder() {
  return install_prefix() / "libexec/fpmatrix";
}

std::string digest_of_file_dates(const std::vector<fs::path>& folders) {
  std::vector<fs::path> roots{helper_folder()};
  for (const fs::path& folder : folders) roots.push_back(resource_path(folder));
  std::set<fs::path> files{fs::read_symlink("/proc/self/exe")};
  for (const fs::path& root : roots) {
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
      if (entry.is_regular_file() && entry.path().extension() != ".pyc") files.insert(entry.path());
    }
  }
  Digest digest;
  for (const fs::path& file : files) {
    digest.add(file.string())
        .add(std::to_string(fs::last_write_time(file).time_since_epoch().count()));
  }
  return digest.hex();
}

std::optional<fs::path> find_helper(const std::string& name) {
  return find_program(helper_folder() / name);
}

std::optional<fs::path> find_tool(const std::string& name) {
  if (auto found = find_program(name)) return found;
  for (const fs::path& folder : tool_folders()) {
    if (auto found = find_program(folder / name)) return found;
  }
  return std::nullopt;
}

}  // namespace fpmatrix
