#pragma once

#include <vector>

#include "driver/subject/backend/backend.hpp"
#include "driver/subject/kernel/kernel.hpp"

namespace fpmatrix::kernel {

/// Whether a variant's source holds the kernel's text, and so outlasts an edit of its file.
bool is_copied_in(const KernelFile& kernel);

/// The translation unit that holds these cases' entries for one back end.
std::string variant_source(const backend::Backend& backend, const Cases& cases);

/// The translation unit that exports these kernels to fpmatrix-reference.
std::string reference_source(const std::vector<const KernelFile*>& kernels);

/// Writes generated text under a name made from it, and returns the path.
fs::path write_source(const fs::path& folder, const std::string& text);

}  // namespace fpmatrix::kernel
