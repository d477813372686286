#include "driver/toolchain/machine.hpp"

#include <gnu/libc-version.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <array>
#include <cstdlib>

#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"
#include "support/stored_digest.hpp"
#include "support/terminal.hpp"

namespace fpmatrix::toolchain {
namespace {

/// Returns the value on the file's first line "KEY<separator>value", or else "unknown".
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

/// Reads the CPU's name and main features from CPUID. These override /proc/cpuinfo, which describes
/// the host even under an emulator. AArch64 has no name there, but numbers for maker and model.
void ask_processor(Machine& machine) {
#ifdef __x86_64__
  std::array<unsigned, 13> brand{};
  for (unsigned k = 0; k < 3; ++k) {
    unsigned* part = &brand[std::size_t{4} * k];
    __get_cpuid(0x80000002 + k, part, part + 1, part + 2, part + 3);
  }
  machine.cpu = trim(reinterpret_cast<const char*>(brand.data()));
  const std::map<std::string, bool> answers = {{"sse4_2", __builtin_cpu_supports("sse4.2")},
                                               {"avx", __builtin_cpu_supports("avx")},
                                               {"avx2", __builtin_cpu_supports("avx2")},
                                               {"fma", __builtin_cpu_supports("fma")},
                                               {"avx512f", __builtin_cpu_supports("avx512f")},
                                               {"avx512vl", __builtin_cpu_supports("avx512vl")},
                                               {"avx512dq", __builtin_cpu_supports("avx512dq")},
                                               {"avx512bw", __builtin_cpu_supports("avx512bw")}};
  for (const auto& [feature, is_there] : answers) {
    machine.cpu_features.erase(feature);
    if (is_there) machine.cpu_features.insert(feature);
  }
#elif defined(__aarch64__)
  machine.cpu = fmt::format("AArch64, implementer {}, part {}",
                            field_of("/proc/cpuinfo", "CPU implementer", ':'),
                            field_of("/proc/cpuinfo", "CPU part", ':'));
  const Strings features = shell_split(field_of("/proc/cpuinfo", "Features", ':'));
  machine.cpu_features = {features.begin(), features.end()};
#endif
}

/// Probes the machine that the launcher runs commands on. There is no timeout, because a launcher
/// may wait in a queue.
Machine ask_through(const Strings& launcher) {
  Progress progress("waiting for the launcher");
  progress.set(0, 1, shell_join(launcher));
  Command command{.words = launcher};
  append(command.words, {fs::read_symlink("/proc/self/exe"), "doctor", "--machine"});
  const Finished finished = run_process(command);
  std::vector<Json> answers;
  for (const std::string_view line : split_lines(finished.out)) {
    const std::size_t start = line.find("{\"schema\":");
    if (start != std::string_view::npos) answers.push_back(Json::parse(line.substr(start)));
  }
  if (answers.empty() || !finished.ok()) {
    throw Error("the launcher did not run `{}`: {}\n{:.2000}", shell_join(command.words),
                finished.describe(), trim(finished.err));
  }
  Machine machine = machine_with(answers.front());
  machine.launcher = launcher;
  machine.copies = static_cast<int>(answers.size());
  return machine;
}

}  // namespace

std::string Machine::identity() const {
  StoredDigest digest;
  digest.add(cpu).add(Strings(cpu_features.begin(), cpu_features.end())).add(system).add(libc);
  if (gpu) digest.add(gpu->name).add(gpu->driver);
  return digest.add(loader_settings).add(launcher).hex();
}

Machine probe_machine(const Strings& launcher) {
  if (!launcher.empty()) return ask_through(launcher);
  Machine machine{.cpu = field_of("/proc/cpuinfo", "model name", ':'),
                  .system = field_of("/etc/os-release", "PRETTY_NAME", '='),
                  .libc = std::string("glibc ") + gnu_get_libc_version(),
                  .cores = available_cores()};
  for (const std::string& feature : shell_split(field_of("/proc/cpuinfo", "flags", ':'))) {
    machine.cpu_features.insert(feature);
  }
  ask_processor(machine);
  for (const char* name :
       {"GLIBC_TUNABLES", "LD_LIBRARY_PATH", "LD_PRELOAD", "OPENBLAS_CORETYPE", "BLIS_ARCH_TYPE",
        "MKL_CBWR", "MKL_ENABLE_INSTRUCTIONS", "NVIDIA_TF32_OVERRIDE"}) {
    const char* value = std::getenv(name);
    if (value != nullptr) machine.loader_settings.push_back(fmt::format("{}={}", name, value));
  }
  find_gpu(machine);
  return machine;
}

Json machine_facts(const Machine& machine) {
  Json facts = {{"schema", 1},
                {"cpu", machine.cpu},
                {"cores", machine.cores},
                {"system", machine.system},
                {"libc", machine.libc},
                {"gpu", nullptr}};
  if (machine.gpu) {
    facts["gpu"] = {{"name", machine.gpu->name},
                    {"architecture", fmt::format("sm_{}", machine.gpu->architecture)},
                    {"driver", machine.gpu->driver}};
  } else {
    facts["why_no_gpu"] = machine.why_no_gpu;
  }
  if (!machine.launcher.empty()) facts["launcher"] = machine.launcher;
  facts["cpu_features"] = machine.cpu_features;
  facts["loader_settings"] = machine.loader_settings;
  return facts;
}

Machine machine_with(const Json& facts) {
  Machine machine{.cpu = facts.at("cpu"),
                  .cpu_features = facts.at("cpu_features"),
                  .system = facts.at("system"),
                  .libc = facts.at("libc"),
                  .why_no_gpu = facts.value("why_no_gpu", ""),
                  .cores = facts.at("cores"),
                  .loader_settings = facts.at("loader_settings"),
                  .launcher = facts.value("launcher", Strings())};
  if (const Json& gpu = facts.at("gpu"); !gpu.is_null()) {
    const std::string architecture = gpu.at("architecture");
    machine.gpu = {gpu.at("name"), std::stoi(architecture.substr(3)), gpu.at("driver")};
  }
  return machine;
}

}  // namespace fpmatrix::toolchain
