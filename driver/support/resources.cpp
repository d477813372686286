#include "driver/support/resources.hpp"

#include <cstdlib>
#include <vector>

namespace fpmatrix {
namespace {

fs::path install_prefix() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::vector<fs::path> tool_folders() {
  std::vector<fs::path> folders;
  if (const auto nvcc = find_program("nvcc")) folders.push_back(fs::canonical(*nvcc).parent_path());
  if (const char* home = std::getenv("CUDA_HOME")) folders.push_back(fs::path(home) / "bin");
  folders.emplace_back("/usr/local/cuda/bin");
  // NVIDIA's wheels put their programs in site-packages/nvidia/cu13/bin.
  std::error_code absent;
  for (const auto& python : fs::directory_iterator(resource_path(".venv/lib"), absent)) {
    for (const auto& cuda :
         fs::directory_iterator(python.path() / "site-packages/nvidia", absent)) {
      folders.push_back(cuda.path() / "bin");
    }
  }
  return folders;
}

}  // namespace

fs::path resource_path(const fs::path& relative) {
  return fs::weakly_canonical(install_prefix() / "share/fpmatrix" / relative);
}

std::optional<fs::path> find_helper(const std::string& name) {
  return find_program(install_prefix() / "libexec/fpmatrix" / name);
}

std::optional<fs::path> find_tool(const std::string& name) {
  if (auto found = find_program(name)) return found;
  for (const fs::path& folder : tool_folders()) {
    if (auto found = find_program(folder / name)) return found;
  }
  return std::nullopt;
}

}  // namespace fpmatrix
