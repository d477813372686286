#include "driver/toolchain/cuda_host.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "driver/toolchain/discovery.hpp"
#include "driver/toolchain/probe.hpp"

namespace fpmatrix::toolchain {
namespace {

/// Returns the newest major version of gcc that the toolkit's headers accept, or 0 if unknown.
int newest_accepted(const Compiler& cuda) {
  const fs::path prefix = fs::canonical(cuda.path).parent_path().parent_path();
  for (const char* folder : {"include", "targets/x86_64-linux/include"}) {
    const fs::path header = prefix / folder / "crt/host_config.h";
    const std::string text = fs::exists(header) ? read_file(header) : "";
    const std::string test = "#if __GNUC__ > ";
    if (const std::size_t at = text.find(test); at != std::string::npos)
      return std::atoi(&text[at + test.size()]);
  }
  return 0;
}

int major_version(const fs::path& gcc) {
  return std::atoi(ask({.path = gcc}, {"-dumpversion"}).out.c_str());
}

}  // namespace

void choose_host_compiler(Compiler& cuda, const fs::path& host) {
  for (const char* variable : {"NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (std::getenv(variable) != nullptr) return;
  }
  const int newest = newest_accepted(cuda);
  if (newest == 0 || major_version(host) <= newest) return;
  for (const fs::path& other : candidate_programs(family_named(cuda.traits().host))) {
    if (!find_program(other) || major_version(other) > newest ||
        architecture_of_target(ask({.path = other}, {"-dumpmachine"}).out) != native_architecture)
      continue;
    cuda.fixed_flags = {"-ccbin=" + other.string()};
    return;
  }
  cuda.problem = fmt::format(
      "nvcc {} needs gcc {} or older, and {} is gcc {}; install an older g++, or name one in "
      "NVCC_CCBIN",
      cuda.version, newest, host.string(), major_version(host));
}

}  // namespace fpmatrix::toolchain
