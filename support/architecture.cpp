#include "support/architecture.hpp"

#include <elf.h>

#include <cstdlib>
#include <fstream>
#include <mutex>

#include "support/text.hpp"

namespace fpmatrix {
namespace {

std::mutex toolchain_folders_mutex;
std::vector<fs::path> toolchain_folders;

std::string processor_name(Architecture architecture) {
  return architecture == Architecture::x86 ? "x86_64" : "aarch64";
}

}  // namespace

std::optional<Architecture> architecture_of_target(std::string_view target) {
  const std::string_view processor = split(target, '-').front();
  if (processor == "aarch64" || processor == "arm64") return Architecture::aarch64;
  if (processor == "x86_64" || processor.ends_with("86")) return Architecture::x86;
  return std::nullopt;
}

Architecture architecture_of(const fs::path& binary) {
  Elf64_Ehdr header{};
  std::ifstream(binary, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  if (!std::equal(header.e_ident, header.e_ident + SELFMAG, ELFMAG)) return native_architecture;
  return header.e_machine == EM_AARCH64 ? Architecture::aarch64 : Architecture::x86;
}

std::string emulator_of(Architecture architecture) {
  return "qemu-" + processor_name(architecture);
}

std::string toolchain_program(const std::string& name, Architecture architecture) {
  if (architecture == native_architecture && find_program(name)) return name;
  const std::lock_guard lock(toolchain_folders_mutex);
  for (const char* vendor : {"", "-conda", "-unknown", "-pc", "-none", "-redhat"}) {
    std::string prefixed = processor_name(architecture) + vendor + "-linux-gnu-" + name;
    if (find_program(prefixed)) return prefixed;
    for (const fs::path& folder : toolchain_folders) {
      if (const auto found = find_program(folder / prefixed)) return *found;
    }
  }
  return name;
}

void add_toolchain_folder(const fs::path& folder) {
  const std::lock_guard lock(toolchain_folders_mutex);
  if (!contains(toolchain_folders, folder)) toolchain_folders.push_back(folder);
}

}  // namespace fpmatrix
