#pragma once

#include <vector>

#include "driver/subject/backend/flag_prober.hpp"
#include "support/json.hpp"

// Reads and writes results.json. docs/results.md describes it, and schemas/results.schema.json is
// its schema.
namespace fpmatrix::results {

constexpr int schema = 1;

/// Returns the names of the disassemblers that are not installed, by view.
Json missing_views();

/// Returns a document with the parts that do not depend on the subject: the machine, compilers,
/// axes, mechanisms and flag probes. `study` holds the study's settings. The other lists are empty.
Json begin_document(Json study, const toolchain::Machine& machine,
                    const std::vector<plan::Configuration>& plan,
                    const std::vector<backend::FlagVerdict>& probes);

/// Returns an entry of `variants` with its id, compiler, axes and flags. The caller adds the rest.
Json begin_variant(const plan::Configuration& configuration, const plan::Flags& flags,
                   bool planned);

/// Returns whether the variant's `status` means that its build or its run failed.
bool has_failed(const Json& variant);

/// Adds the summary, then writes `folder`/results.json atomically.
void save(Json& document, const fs::path& folder);

/// Returns the path of a folder's results.json. The path of a file is returned unchanged.
fs::path results_file(const fs::path& folder_or_file);
/// Reads a results.json. Throws Error if it is truncated, is not fpmatrix's, or has a newer schema.
Json load(const fs::path& folder_or_file);

}  // namespace fpmatrix::results
