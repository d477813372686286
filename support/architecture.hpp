#pragma once

#include <cstdint>

#include "support/files.hpp"

namespace fpmatrix {

/// x86 includes its 32-bit code.
enum class Architecture : std::uint8_t { x86, aarch64 };

#ifdef __aarch64__
inline constexpr Architecture native_architecture = Architecture::aarch64;
#else
inline constexpr Architecture native_architecture = Architecture::x86;
#endif

/// Returns the architecture of a target such as "aarch64-linux-gnu", or nothing for any other.
std::optional<Architecture> architecture_of_target(std::string_view target);
/// Returns the architecture of an ELF file, and the native one for any other file.
Architecture architecture_of(const fs::path& binary);
/// Returns the name of the program of qemu-user that runs its code.
std::string emulator_of(Architecture architecture);

/// Finds a compiler or a tool such as objdump for the architecture. It may have a target before its
/// name, as in conda and in cross toolchains. Returns the bare name if there is none.
std::string toolchain_program(const std::string& name,
                              Architecture architecture = native_architecture);
/// Makes toolchain_program look in this folder too, after PATH.
void add_toolchain_folder(const fs::path& folder);

}  // namespace fpmatrix
