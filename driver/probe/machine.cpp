#include "driver/probe/machine.hpp"

#include <gnu/libc-version.h>

#include <cstdlib>

#include "driver/support/digest.hpp"
#include "driver/support/process.hpp"
#include "driver/support/resources.hpp"

namespace fpmatrix::probe {
namespace {

/// The value on the first line "KEY<separator>value" of a file, if the file is there.
std::string field_of(const fs::path& file, std::string_view key, char separator) {
  const std::string text = fs::exists(file) ? read_file(file) : "";
  for (const std::string_view line : split_lines(text)) {
    const std::size_t at = line.find(separator);
    if (at != std::string_view::npos && trim(line.substr(0, at)) == key) {
      return replace_all(std::string(trim(line.substr(at + 1))), "\"", "");
    }
  }
  return "unknown";
}

void find_gpu(Machine& machine) {
  const auto runner = find_helper("fpmatrix-cuda-runner");
  if (!runner) {
    machine.why_no_gpu = "fpmatrix-cuda-runner is not installed";
    return;
  }
  const Finished answer = run_process({.words = {*runner, "--describe"}, .timeout_seconds = 120});
  const auto lines = split_lines(answer.out);
  if (answer.ok() && lines.size() == 3) {
    machine.gpu = {std::string(lines[0]), std::stoi(std::string(lines[1])), std::string(lines[2])};
  } else {
    machine.why_no_gpu = answer.err.empty() ? answer.describe() : trim(answer.err);
  }
}

}  // namespace

std::string Machine::identity() const {
  Digest digest;
  digest.add(cpu).add(Strings(cpu_features.begin(), cpu_features.end())).add(system).add(libc);
  if (gpu) digest.add(gpu->name).add(gpu->driver);
  for (const char* name : {"GLIBC_TUNABLES", "LD_LIBRARY_PATH", "LD_PRELOAD"}) {
    const char* value = std::getenv(name);
    digest.add(value != nullptr ? value : "");
  }
  return digest.hex();
}

Machine probe_machine() {
  Machine machine{.cpu = field_of("/proc/cpuinfo", "model name", ':'),
                  .system = field_of("/etc/os-release", "PRETTY_NAME", '='),
                  .libc = std::string("glibc ") + gnu_get_libc_version()};
  for (const std::string& feature : shell_split(field_of("/proc/cpuinfo", "flags", ':'))) {
    machine.cpu_features.insert(feature);
  }
  find_gpu(machine);
  return machine;
}

}  // namespace fpmatrix::probe
