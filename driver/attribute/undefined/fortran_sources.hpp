#pragma once

#include "driver/attribute/lines/line_edits.hpp"
#include "driver/attribute/undefined/faults.hpp"
#include "driver/intervene/source/fortran/fortran_repairs.hpp"

namespace fpmatrix::explain {

using LineTexts = std::map<pin::Line, std::string>;

/// Returns the open Fortran sources, or all of them, by their real paths.
inline std::map<fs::path, fortran::RepairableSource> repairable_sources(const FaultSearch& search,
                                                                        bool are_all = false) {
  std::map<fs::path, fortran::RepairableSource> sources;
  for (const std::size_t index : are_all ? all_parts(search.experiments.program().sources.size())
                                         : search.experiments.open_sources()) {
    const program::Source& source = search.experiments.program().sources[index];
    if (source.language != program::Language::fortran) continue;
    const Strings flags = program::for_source(search.experiments.b().build, source).flags;
    sources.try_emplace(fs::canonical(source.path()), read_file(source.path()),
                        fortran::source_form(source.file, flags));
  }
  return sources;
}

/// Adds the edits of one file to `texts`. Two statements may be inserted above the same line.
inline void add_edits(const fs::path& file, const fortran::LineEdits& edits, LineTexts& texts) {
  for (const auto& [line, text] : edits) {
    const auto [entry, is_first] = texts.try_emplace({file, line}, text);
    if (!is_first) entry->second.insert(0, text.substr(0, text.rfind('\n') + 1));
  }
}

}  // namespace fpmatrix::explain
