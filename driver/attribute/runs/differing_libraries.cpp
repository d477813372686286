#include "driver/attribute/program/wording.hpp"
#include "driver/attribute/runs/run_causes.hpp"
#include "driver/experiment/runs/binary_listing.hpp"
#include "driver/experiment/runs/swapped_functions.hpp"
#include "driver/intervene/assembly/statements.hpp"
#include "support/error.hpp"

namespace fpmatrix::explain {
namespace {

using Swap = std::pair<LoadedFile, LoadedFile>;  ///< A library of `to`, and its counterpart.
using Swaps = std::vector<Swap>;
using Functions = std::vector<SwappedFunction>;

Places resolved_by_swapping(RunPair& pair, const Swaps& swaps) {
  LoaderChanges changes;
  for (const auto& [own, other] : swaps) changes.swap(own, other);
  return pair.resolved_by({}, changes.options(pair.experiments));
}

/// Returns the functions of these libraries of `to` that some binary asks for, each with the first
/// of `others` that has it too.
Functions functions_in_common(RunPair& pair, const LoadedFiles& libraries,
                              const LoadedFiles& others) {
  if (libraries.empty()) return {};
  std::set<std::string> wanted;
  for (const LoadedFile& binary : pair.loaded(1).files)
    wanted.merge(imported_functions(binary.file));
  std::map<std::string, const LoadedFile*> sources;
  for (const LoadedFile& other : others) {
    for (const std::string& symbol :
         other.is_library() ? exported_functions(other.file) : std::set<std::string>())
      sources.try_emplace(symbol, &other);
  }
  Functions functions;
  for (const LoadedFile& library : libraries) {
    for (const std::string& symbol : exported_functions(library.file)) {
      if (sources.contains(symbol) && wanted.erase(symbol) > 0)
        functions.push_back({symbol, library, *sources.at(symbol)});
    }
  }
  return functions;
}

/// Returns the fewest functions that restore the outputs, or none. If `outputs` is empty, it is set
/// to those that all the functions restore.
Functions functions_that_restore(RunPair& pair, const Functions& functions,
                                 const RunSettings& settings, Places& outputs) {
  const auto resolved_by = [&](const Functions& some) {
    return pair.resolved_by({}, with_swapped_functions(pair.experiments, some, settings.variables));
  };
  try {
    if (outputs.empty() && !functions.empty()) outputs = resolved_by(functions);
    if (outputs.empty()) return {};
    return minimal_items(functions,
                         [&](const Functions& some, const Functions*) {
                           return includes(resolved_by(some), outputs);
                         })
        .value_or(Functions());
  } catch (const Error&) {
    return {};
  }
}

/// Returns the loaded libraries of linear algebra that read one of the variables. They choose their
/// kernels and their threads as they load.
LoadedFiles blas_reading(RunPair& pair, const RunSettings& settings) {
  LoadedFiles found = pair.loaded(1).files;
  std::erase_if(found, [&](const LoadedFile& one) {
    const std::string bytes =
        one.is_library() && !settings.variables.empty() ? read_file(one.file) : "";
    return !has_text(bytes, "dgemm_") ||
           std::none_of(settings.variables.begin(), settings.variables.end(),
                        [&](auto& variable) { return has_text(bytes, variable.first); });
  });
  return found;
}

}  // namespace

std::optional<Cause> differing_libraries(RunPair& pair, const RunSettings& settings) {
  LoadedFiles own = pair.own_files(1);
  std::erase_if(own, std::not_fn(&LoadedFile::is_library));
  Swaps swaps;
  for (const LoadedFile& library : own) {
    if (const LoadedFile* other = counterpart_of(library, pair.own_files(0)))
      swaps.emplace_back(library, *other);
  }
  Cause cause{.mechanism = "math-library", .confirmed = true};
  Places outputs = swaps.empty() ? Places() : resolved_by_swapping(pair, swaps);
  Functions functions;
  if (!outputs.empty()) {
    swaps = minimal_items(swaps, [&](const Swaps& some, const Swaps*) {
              return includes(resolved_by_swapping(pair, some), outputs);
            }).value_or(swaps);
    Strings pairs;
    Functions candidates;
    for (const auto& [library, other] : swaps) {
      cause.binaries.push_back(pair.shown(library));
      pairs.push_back(fmt::format("{}, against {}", pair.shown(library), pair.shown(other)));
      append(candidates, functions_in_common(pair, {library}, {other}));
    }
    cause.evidence = join(pairs, "; ");
    cause.line_proof = "with only that library taken from A, the difference is gone";
    functions = functions_that_restore(pair, candidates, {}, outputs);
  } else {
    // The library may have another name on the other side, or only hide some functions of one.
    functions = functions_that_restore(pair, functions_in_common(pair, own, pair.loaded(0).files),
                                       {}, outputs);
    if (functions.empty()) {
      const LoadedFiles blas = blas_reading(pair, settings);
      functions = functions_that_restore(pair, functions_in_common(pair, blas, blas), settings,
                                         outputs = {});
    }
    if (functions.empty()) return std::nullopt;
    const auto& [symbol, library, other] = functions.front();
    cause.evidence =
        library.file == other.file
            ? fmt::format("{} computes otherwise under these variables", pair.shown(library))
            : fmt::format("{}, against {}", pair.shown(library), pair.shown(other));
  }
  for (const SwappedFunction& function : functions) {
    cause.functions.push_back(
        {assembly::function_name(function.symbol, false), pair.shown(function.own)});
    if (!contains(cause.binaries, pair.shown(function.own)))
      cause.binaries.push_back(pair.shown(function.own));
    cause.line_proof = "with only these functions taken from A, the difference is gone";
  }
  pair.close(outputs, cause);
  return cause;
}

}  // namespace fpmatrix::explain
