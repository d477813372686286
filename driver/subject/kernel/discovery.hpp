#pragma once

#include <vector>

#include "driver/subject/kernel/kernel.hpp"

namespace fpmatrix::kernel {

/// Returns whether the file is meant as a kernel, and not as a program with its own main.
bool is_kernel_file(const fs::path& path);

/// Loads the user's files and the named built-in kernels. If both lists are empty, it loads every
/// built-in kernel.
std::vector<KernelFile> find_kernels(const Strings& files, const Strings& names);

}  // namespace fpmatrix::kernel
