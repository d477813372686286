#include "driver/attribute/runs/run_pair.hpp"

namespace fpmatrix::explain {

RunPair::RunPair(ProgramExperiments& experiments, Recipe from, Recipe to)
    : experiments(experiments),
      from(std::move(from)),
      to(std::move(to)),
      open(program::disagreements(changes(this->from, {}), changes(this->to, {}))) {}

Changes RunPair::changes(const Recipe& recipe, const RunOptions& options) const {
  if (options.launcher.empty() && options.preloaded.empty()) return *experiments.changes(recipe);
  return experiments.changes_of(
      experiments.run(experiments.built(recipe).executable,
                      program::limits_from(experiments.slowest_run(), 50, 5), options));
}

Places RunPair::resolved_by(const RunOptions& for_from, const RunOptions& for_to) const {
  const std::array sides{changes(from, for_from), changes(to, for_to)};
  const Places apart = program::disagreements(sides[0], sides[1]);
  // Two runs that fail alike agree on nothing that matters.
  const Places ending{program::OutputPlace()};
  const Changes end = program::only_at(sides[1], ending);
  if (apart.contains({}) || (end != program::only_at(changes(from, {}), ending) &&
                             end != program::only_at(changes(to, {}), ending)))
    return {};
  Places resolved = open;
  std::erase_if(resolved, [&](auto& place) { return apart.contains(place); });
  return resolved;
}

void RunPair::close(const Places& outputs, Cause& cause) {
  cause.outputs = experiments.describe(to, outputs);
  std::erase_if(open, [&](auto& place) { return outputs.contains(place); });
}

const LoadedCode& RunPair::loaded(int side) {
  if (!loaded_.at(side)) loaded_.at(side) = find_loaded_code(experiments, side == 0 ? from : to);
  return *loaded_.at(side);
}

const LoadedFiles& RunPair::own_files(int side) {
  if (!own_files_.at(side)) own_files_.at(side) = only_in(loaded(side), loaded(1 - side));
  return *own_files_.at(side);
}

std::string RunPair::shown(const LoadedFile& binary) const {
  const program::Program& program = experiments.program();
  return binary.path == program::bare_executable ? program.name
                                                 : shown_path(binary.path, program.folder);
}

bool includes(const Places& places, const Places& others) {
  return std::includes(places.begin(), places.end(), others.begin(), others.end());
}

std::optional<pin::Line> own_line(const InlineFrames& frames) {
  for (const InlineFrame& frame : frames) {
    const fs::path file = fs::path(frame.place.file).lexically_normal();
    // The source of a binary that was built elsewhere is not here.
    if (frame.place.line > 0 && (!fs::exists(file) || !is_system_file(file)))
      return pin::Line{file, frame.place.line};
  }
  return std::nullopt;
}

}  // namespace fpmatrix::explain
