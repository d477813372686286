#pragma once

#include <vector>

#include "driver/subject/kernel/kernel.hpp"

namespace fpmatrix::kernel {

/// Whether the file is meant as a kernel, and not as a program with its own main.
bool is_kernel_file(const fs::path& path);

/// The user's files and the named built-in kernels; with neither, every built-in kernel.
std::vector<KernelFile> find_kernels(const Strings& files, const Strings& names);

}  // namespace fpmatrix::kernel
