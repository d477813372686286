#include <regex>

#include "driver/attribute/undefined/fortran_sources.hpp"

namespace fpmatrix::explain {
namespace {

/// A line that allocates memory, and the edits that would fill that memory with zeros.
struct Allocation {
  pin::Line place;
  LineTexts zeroing;
};
using Allocations = std::vector<Allocation>;

/// Returns whether the output changes with the bytes that malloc leaves in new memory.
bool reads_fresh_memory(ProgramExperiments& experiments, const Recipe& recipe,
                        const Places& outputs) {
  const auto filled_with = [&](int byte) {
    const char* own = std::getenv("GLIBC_TUNABLES");
    // The per-thread cache would hand out memory without filling it.
    return Trial{recipe,
                 {{"GLIBC_TUNABLES",
                   fmt::format("{}{}glibc.malloc.tcache_count=0:glibc.malloc.perturb={}",
                               own != nullptr ? own : "", own != nullptr ? ":" : "", byte)}}};
  };
  // glibc fills with the complement: zero, and a byte that makes a real number near 1000.
  const auto runs = experiments.try_all({filled_with(0xff), filled_with(0xbe)});
  return runs[0].changes && runs[1].changes &&
         program::only_at(*runs[0].changes, outputs) != program::only_at(*runs[1].changes, outputs);
}

std::string with_zeroed_memory(const std::string& line) {
  static const std::regex c_allocation(R"(\bmalloc\s*\()");
  static const std::regex cxx_allocation(
      R"(\bnew\s+(?:(?:unsigned|long|signed)\s+)*[\w:]+(?:<[^;()]*>)?(?:\s*\[[^\];]*\])*(?=\s*[;,)}]))");
  if (line.size() > 1000) return line;
  return std::regex_replace(std::regex_replace(line, c_allocation, "calloc(1, "), cxx_allocation,
                            "$&()");
}

Allocations allocations_in(FaultSearch& search) {
  Allocations all;
  for (const auto& [file, source] : repairable_sources(search)) {
    for (const auto& [line, edits] : source.zeroing_allocations())
      add_edits(file, edits, all.emplace_back(Allocation{{file, line}}).zeroing);
  }
  for (const fs::path& file : search.open_files()) {
    if (program::language_of(file) == program::Language::fortran) continue;
    for (int number = 0; const std::string& line : lines_of_file(file)) {
      const pin::Line place{file, ++number};
      if (!has_text(line, "malloc") && !has_text(line, "new")) continue;
      if (const std::string text = with_zeroed_memory(line); text != line)
        all.push_back({place, {{place, text}}});
    }
  }
  return all;
}

}  // namespace

bool convict_uninitialised_heap(FaultSearch& search, Suspect& suspect, const Recipe& reader,
                                const Cure& cures) {
  const Allocations allocations = allocations_in(search);
  if (allocations.empty() || !reads_fresh_memory(search.experiments, reader, suspect.moved))
    return false;
  const auto patch_for = [&](const Allocations& some) {
    LineTexts texts;
    for (const Allocation& one : some) texts.insert(one.zeroing.begin(), one.zeroing.end());
    return replacing(texts, "clear the memory (to zero here, which may not be what you meant)",
                     search.experiments.program().folder);
  };
  const auto needed = minimal_items(allocations, [&](const Allocations& some, const Allocations*) {
    return cures(patch_for(some));
  });
  if (!needed) return false;
  Diagnostics places;
  for (const Allocation& one : *needed) {
    places.push_back({one.place.file, one.place.line,
                      "memory from here is read before it has a value: the output changes with "
                      "the bytes that the allocator leaves in it"});
  }
  search.convict(suspect, places,
                 "clearing only this memory, in a scratch copy, removes the difference");
  suspect.cause.fix.set_patch(patch_for(*needed));
  return true;
}

}  // namespace fpmatrix::explain
