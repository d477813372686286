#include "driver/attribute/device/device_search.hpp"

#include <cfloat>
#include <cmath>

#include "driver/attribute/lines/line_edits.hpp"

namespace fpmatrix::explain {

DeviceSearch::DeviceSearch(ProgramExperiments& experiments, CodeView& code,
                           EditedSources& edited_sources)
    : experiments(experiments),
      code(code),
      edited_sources(edited_sources),
      run_(experiments.comparison()),
      mismatch_(find_mismatch(run_, experiments.noise().incidental)) {}

program::Comparison DeviceSearch::read(const program::Run& run) const {
  return {run, experiments.program().output_files, experiments.comparison_options()};
}

std::optional<program::Comparison> DeviceSearch::run_patched(const pin::Patch& patch) {
  if (patch.files == kept_.files) return std::nullopt;
  const Recipe patched = edited_sources.patched(experiments.a(), patch);
  if (!experiments.built(patched).ok()) return std::nullopt;
  const program::Run& run = experiments.run_of(patched);
  // A program that gives up early prints no mismatch either.
  const bool ends_well = run.succeeded || run.ending == experiments.run_of(experiments.a()).ending;
  return ends_well && !run.streams[0].empty() == !run_.reference().streams[0].empty()
             ? std::optional(read(run))
             : std::nullopt;
}

int DeviceSearch::count_in(const program::Comparison& run) const {
  // A pair with no labels is found only while its numbers are close, so the known ones count too.
  const PrintedMismatch found = find_mismatch(run, experiments.noise().incidental);
  const auto is_apart = [&](const ResultPair& pair) {
    return value_at(run, pair.host) != value_at(run, pair.device);
  };
  return found.complaints +
         static_cast<int>(std::max(
             std::ssize(found.pairs),
             found.empty() && run.lines()[0].size() != run_.lines()[0].size()
                 ? 0
                 : std::count_if(mismatch_.pairs.begin(), mismatch_.pairs.end(), is_apart)));
}

double DeviceSearch::size_in(const program::Comparison& run) const {
  if (mismatch_.pairs.empty()) {
    const PrintedMismatch found = find_mismatch(run, experiments.noise().incidental);
    return found.complaints > 0 && found.largest_complaint == 0 ? HUGE_VAL
                                                                : found.largest_complaint;
  }
  long double size = 0;
  for (const ResultPair& pair : mismatch_.pairs) {
    const auto host = value_at(run, pair.host);
    const auto device = value_at(run, pair.device);
    if (!host || !device) return HUGE_VAL;
    if (host != device)
      size = std::max(size,
                      std::fabs(*host - *device) / std::max(std::fabs(*host), std::fabs(*device)));
  }
  return static_cast<double>(size);
}

bool DeviceSearch::is_reduced_in(const std::optional<program::Comparison>& run,
                                 double factor) const {
  return run && !mismatch_.empty() &&
         (count_in(*run) == 0 || size_in(*run) * factor < std::min(size_in(run_), DBL_MAX));
}

bool DeviceSearch::has_fewer_mismatches(const std::optional<program::Comparison>& run) const {
  return run && count_in(*run) < count_in(run_);
}

Outputs DeviceSearch::keep(const pin::Patch& patch) {
  kept_ = patch;
  const Recipe patched = recipe();
  run_ = read(experiments.run_of(patched));
  mismatch_ = find_mismatch(run_, experiments.noise().incidental);
  Outputs outputs =
      experiments.describe(patched, program::places_of(*experiments.changes(patched)));
  for (auto* listed : {&outputs.first, &outputs.worst}) {
    for (program::OutputDifference& one : *listed) std::swap(one.reference, one.other);
  }
  return outputs;
}

Recipe DeviceSearch::recipe() {
  return kept_.files.empty() ? experiments.a() : edited_sources.patched(experiments.a(), kept_);
}

Strings DeviceSearch::lines_of(const fs::path& file) const {
  if (!kept_.files.contains(file)) return lines_of_file(file);
  const auto lines = split(kept_.files.at(file), '\n');
  return {lines.begin(), lines.end()};
}

pin::Patch DeviceSearch::patch_of(std::map<pin::Line, std::string> texts,
                                  const std::string& summary) const {
  for (const auto& [file, text] : kept_.files) {
    const Strings original = lines_of_file(file);
    for (int number = 0; const std::string& line : lines_of(file)) {
      if (line != original.at(number++)) texts.try_emplace({file, number}, line);
    }
  }
  return replacing(texts, summary, experiments.program().folder);
}

std::set<fs::path> DeviceSearch::users_files() const {
  std::set<fs::path> files;
  for (const std::size_t source : experiments.open_sources())
    files.merge(users_files_of(experiments.program(), experiments.built(experiments.a()), source));
  return files;
}

}  // namespace fpmatrix::explain
