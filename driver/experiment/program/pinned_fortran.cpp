#include "driver/experiment/program/pinned_fortran.hpp"

#include "driver/code/syntax.hpp"
#include "driver/experiment/program/switched_builds.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace fpmatrix::experiment {
namespace {

/// Compiles the module fpm_pins. Returns its object, and the folder that holds its interface.
std::pair<fs::path, fs::path> build_pins_module(ProgramBuilds& builds, Build build,
                                                bool with_comparisons) {
  build::Builder builder = builds.step_builder();
  const std::vector<program::Source>& sources = builds.program().sources;
  const bool multiplies_matrices =
      std::any_of(sources.begin(), sources.end(), [](const program::Source& one) {
        return has_text(lower_case(read_file(one.path())), "matmul");
      });
  const fs::path source = write_by_content(
      builder.folder(),
      fortran::pins_module(with_comparisons, multiplies_matrices, build.compiler.architecture),
      ".f90");
  // Keep this module out of the project's own module folder.
  std::erase_if(build.flags, [](auto& flag) { return flag.starts_with("-J"); });
  const fs::path folder =
      builder.folder() / "modules" / Digest().add(build.words()).add(source.string()).hex();
  fs::create_directories(folder);
  std::erase_if(build.flags, [](const std::string& flag) { return flag.starts_with("-std="); });
  append(build.flags, {"-w", "-g0", "-fPIC", "-fno-lto", "-ffree-form", "-J", folder, "-c", source,
                       "-o", build::output_word});
  const fs::path object =
      builder.add({"pinned operations.o", build.words(), {source}, build.compiler.identity});
  builder.build("");
  if (const build::Outcome made = builder.outcome(object); !made.ok) {
    throw Error("the pinned operations do not compile:\n{}", made.log);
  }
  return {object, folder};
}

}  // namespace

PinnedFortran::PinnedFortran(ProgramBuilds& builds) : builds_(builds) {
  for (const std::size_t i : builds.open_sources()) {
    const program::Source& source = builds.program().sources[i];
    if (source.language != program::Language::fortran) continue;
    units_.emplace(fs::canonical(source.path()), Unit{i, read_fortran(source, builds.b().build)});
  }
}

pin::Lines PinnedFortran::lines() const {
  pin::Lines lines;
  for (const auto& [file, unit] : units_) {
    for (const int line : unit.text.pinnable_lines(style_)) {
      if (!given_up_.contains({file, line})) lines.insert({file, line});
    }
  }
  return lines;
}

void PinnedFortran::pin(const pin::Lines& lines, const pin::LineSwitches& switches,
                        const Recipe& strict, program::Overlay& overlay) {
  std::map<fs::path, std::map<int, fortran::PinStyle>> styles;
  for (const pin::Line& line : lines) {
    if (!units_.contains(line.file) || given_up_.contains(line)) continue;
    fortran::PinStyle& style = styles[line.file][line.line] = style_;
    if (switches.contains(line)) style.switch_id = switches.at(line);
  }
  if (styles.empty()) return;
  const std::vector<program::Source>& sources = builds_.program().sources;
  const auto [object, modules] = build_pins_module(
      builds_, program::for_source(strict.build, sources[units_.begin()->second.source]),
      style_.with_comparisons);
  overlay.link_inputs.push_back(object);
  overlay.sources.resize(sources.size());
  Digest identity;
  for (const auto& [file, by_line] : styles) {
    const Unit& unit = units_.at(file);
    const fs::path copy =
        write_by_content(fs::absolute(builds_.scratch()) / "pinned-fortran",
                         unit.text.pinned(by_line, file), file.extension().c_str());
    // Its included files are still beside the original.
    overlay.sources[unit.source] = {
        copy, {"-w", "-I", modules, "-I", sources[unit.source].path().parent_path()}};
    identity.add(copy.string());
  }
  overlay.id = identity.add(overlay.id).add(modules.string()).hex();
}

bool PinnedFortran::give_up_on(const std::string& log) {
  // Warnings are off, so each "file:line:column:" belongs to an error.
  const std::size_t before = given_up_.size();
  for (std::string_view line : split_lines(log)) {
    for (const auto& [file, unit] : units_) {
      if (!code::take_prefix(line, file.string() + ":")) continue;
      given_up_.insert(
          {file, unit.text.statement_at(static_cast<int>(code::leading_number(line)))});
    }
  }
  return given_up_.size() > before;
}

Strings PinnedFortran::notes() const {
  if (given_up_.empty()) return {};
  const auto& [file, line] = *given_up_.begin();
  return {fmt::format("{} did not compile when pinned, such as {}:{}",
                      counted(given_up_.size(), "statement"),
                      shown_path(file, builds_.program().folder), line)};
}

}  // namespace fpmatrix::experiment
