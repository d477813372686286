#include "driver/subject/kernel/discovery.hpp"

#include <cctype>
#include <map>

#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::kernel {
namespace {

constexpr std::string_view kernel_mark = "FPMATRIX_KERNEL";

std::string identifier(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return text;
}

KernelFile load_kernel(const fs::path& path, int bundle) {
  KernelFile kernel{identifier(path.stem()), path, read_file(path), bundle};
  if (!has_text(kernel.source, kernel_mark)) {
    throw Error("{}: not a kernel file: it has no `struct {}`", path.string(), kernel_mark);
  }
  kernel.path = fs::canonical(path);
  return kernel;
}

}  // namespace

bool is_kernel_file(const fs::path& path) {
  return contains(Strings{".hpp", ".h", ".hh", ".cuh"}, lower_case(path.extension().string())) ||
         (fs::is_regular_file(path) && has_text(read_file(path), kernel_mark));
}

std::vector<KernelFile> find_kernels(const Strings& files, const Strings& names) {
  std::map<std::string, fs::path> built_in;
  for (const auto& entry : fs::directory_iterator(resource_path("kernels"))) {
    if (entry.path().extension() == ".hpp")
      built_in[identifier(entry.path().stem())] = entry.path();
  }
  Strings known;
  for (const auto& [name, path] : built_in) known.push_back(name);

  std::set<std::string> wanted;
  for (const std::string& name : files.empty() && names.empty() ? known : names) {
    const std::string key = built_in.contains(name) ? name : identifier(lower_case(name));
    if (!built_in.contains(key)) throw Error("{}", unknown_name("kernel", name, known));
    wanted.insert(key);
  }
  std::vector<KernelFile> kernels;
  kernels.reserve(wanted.size() + files.size());
  for (const std::string& name : wanted) kernels.push_back(load_kernel(built_in[name], 0));
  for (const std::string& file : files) {
    const KernelFile kernel = load_kernel(file, static_cast<int>(kernels.size()) + 1);
    const auto twin = std::find_if(kernels.begin(), kernels.end(), [&](const KernelFile& other) {
      return other.name == kernel.name;
    });
    if (twin == kernels.end()) {
      kernels.push_back(kernel);
    } else if (twin->path != kernel.path) {
      throw Error("{} and {} would both be kernel '{}'; rename one", twin->path.string(),
                  kernel.path.string(), kernel.name);
    }
  }
  return kernels;
}

}  // namespace fpmatrix::kernel
