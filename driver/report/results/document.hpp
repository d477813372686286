#pragma once

#include <vector>

#include "driver/subject/backend/flag_prober.hpp"
#include "support/json.hpp"

// results.json: docs/results.md describes it, and schemas/results.schema.json checks it.
namespace fpmatrix::results {

constexpr int schema = 1;

/// By view, the disassemblers that are not installed here.
Json missing_views();

/// All that does not depend on what was studied: the machine, compilers, axes, mechanisms and
/// flag probes. `study` says what was asked for. The lists that follow are left empty.
Json begin_document(Json study, const toolchain::Machine& machine,
                    const std::vector<plan::Configuration>& plan,
                    const std::vector<backend::FlagVerdict>& probes);

/// An entry of `variants`, up to its status.
Json begin_variant(const plan::Configuration& configuration, const plan::Flags& flags,
                   bool planned);

/// Whether the `status` of a variant is a fault in its build or its run.
bool has_failed(const Json& variant);

/// Adds the summary, then writes `folder`/results.json atomically.
void save(Json& document, const fs::path& folder);

/// The results.json that a folder holds; a file stands for itself.
fs::path results_file(const fs::path& folder_or_file);
/// Throws Error for a file that is cut off, is not fpmatrix's, or is of a newer schema.
Json load(const fs::path& folder_or_file);

}  // namespace fpmatrix::results
