#pragma once

#include <vector>

#include "driver/subject/backend/backend.hpp"
#include "driver/subject/kernel/kernel.hpp"

namespace fpmatrix::kernel {

/// Returns whether a variant's source has a copy of the kernel's text instead of an #include. An
/// edit of the kernel's file then leaves existing sources and their builds valid.
bool is_copied_in(const KernelFile& kernel);

/// Returns the translation unit that holds these cases' entry functions for one back end.
std::string variant_source(const backend::Backend& backend, const Cases& cases);

/// Returns the translation unit that exports these kernels to fpmatrix-reference.
std::string reference_source(const std::vector<const KernelFile*>& kernels);

/// Writes generated source to a file that is named by its digest, and returns the path.
fs::path write_source(const fs::path& folder, const std::string& text);

}  // namespace fpmatrix::kernel
