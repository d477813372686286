#include "driver/experiment/runs/loaded_code.hpp"

#include <elf.h>

#include <cstring>
#include <fstream>

#include "driver/code/syntax.hpp"
#include "driver/experiment/program/source_lines.hpp"
#include "kernels/runners/loader.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::experiment {
namespace {

/// The variables are set after any launcher, which need not be audited.
program::RunOptions audited(const std::string& variable, const fs::path& value) {
  return {.launcher = {"env", "LD_AUDIT=" + (helper_folder() / "fpmatrix-loader.so").string(),
                       variable + "=" + value.string()}};
}

/// Returns a library's name without its version, as in "libblas".
std::string stem_of(const LoadedFile& file) {
  return file.name.substr(0, file.name.find_first_of(".-"));
}

}  // namespace

fs::path file_at(ProgramExperiments& experiments, const Recipe& recipe, const fs::path& path) {
  const auto runnable = program::Runnable::read(experiments.built(recipe).executable);
  if (runnable.plugins.contains(path)) return runnable.plugins.at(path);
  const bool is_built = path == program::bare_executable || path == experiments.program().run_as;
  return is_built ? runnable.executable : path;
}

LoadedCode find_loaded_code(ProgramExperiments& experiments, const Recipe& recipe) {
  const fs::path log = fs::absolute(experiments.scratch()) / "loaded";
  write_file(log, "");
  experiments.run_slowly(recipe, audited(loader::log_variable, log).launcher);
  LoadedCode loaded;
  std::set<fs::path> seen;
  const std::string text = read_file(log);
  for (std::string_view line : split_lines(text)) {
    if (code::take_prefix(line, "M")) {
      loaded.control.mxcsr = code::leading_number(code::take_word(line));
      loaded.control.x87 = code::leading_number(code::take_word(line));
      continue;
    }
    const std::string name(code::take_until(line, '\t').substr(1));
    if (name.starts_with("fpmatrix-") || !seen.insert(line).second) continue;
    const fs::path file = file_at(experiments, recipe, line);
    if (fs::is_regular_file(file)) loaded.files.push_back({name, line, file});
  }
  return loaded;
}

void require_rebuilt_code_to_run(ProgramExperiments& experiments) {
  const program::Program& program = experiments.program();
  if (program.product_names.empty() || experiments.b().build.compiler.is_cross()) return;
  const std::vector<fs::path> rebuilt = experiments.built(experiments.b()).binaries;
  const LoadedFiles loaded = find_loaded_code(experiments, experiments.b()).files;
  bool runs_some = false;
  for (const LoadedFile& one : loaded) {
    const bool is_rebuilt = std::any_of(rebuilt.begin(), rebuilt.end(), [&](const fs::path& file) {
      return fs::equivalent(file, one.file);
    });
    runs_some |= is_rebuilt;
    if (is_rebuilt || !contains(program.product_names, one.path.filename().native()) ||
        (!lies_in(one.path, program.folder) && is_system_file(one.path)))
      continue;
    throw Error(
        "the run loads {}, which is a copy that no flag reaches. Name the build's own product in "
        "--run, by a path relative to this folder",
        shown_path(one.path, program.folder));
  }
  // The loader reports nothing of a static executable.
  if (!runs_some && !loaded.empty() && !is_static_executable(rebuilt.back())) {
    throw Error(
        "'{}' ran nothing that the build makes. Name its product by a path relative to "
        "this folder",
        program.run_command);
  }
}

bool is_static_executable(const fs::path& file) {
  std::string start(4096, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  Elf64_Ehdr header{};
  std::memcpy(&header, start.data(), sizeof header);
  return start.starts_with(ELFMAG) && header.e_entry != 0 && !has_text(start, "/ld-") &&
         !has_text(file.filename().native(), ".so");
}

LoadedFiles only_in(const LoadedCode& ours, const LoadedCode& theirs) {
  LoadedFiles found = ours.files;
  std::erase_if(found, [&](const LoadedFile& one) {
    return std::any_of(theirs.files.begin(), theirs.files.end(), [&](const LoadedFile& other) {
      return one.file == other.file || (fs::file_size(one.file) == fs::file_size(other.file) &&
                                        read_file(one.file) == read_file(other.file));
    });
  });
  return found;
}

const LoadedFile* counterpart_of(const LoadedFile& file, const LoadedFiles& others) {
  const LoadedFile* found = nullptr;
  for (const LoadedFile& other : others) {
    if (stem_of(other) != stem_of(file)) continue;
    if (other.path.filename() == file.path.filename()) return &other;
    found = &other;
  }
  return found;
}

void LoaderChanges::swap(const LoadedFile& library, const LoadedFile& replacement) {
  swaps_[library.name] = replacement.file;
}

void LoaderChanges::patch(const LoadedFile& binary, const CodePatch& patch) {
  const loader::PatchHeader header{patch.address, static_cast<std::int32_t>(patch.bytes.size()),
                                   patch.is_new_code ? 1 : 0};
  patches_[fmt::format("{}-{}", binary.path.filename().string(), fs::file_size(binary.file))]
      .append(reinterpret_cast<const char*>(&header), sizeof header)
      .append(patch.bytes);
}

program::RunOptions LoaderChanges::options(const ProgramBuilds& builds) const {
  if (swaps_.empty() && patches_.empty()) return {};
  Digest digest;
  for (const auto& [name, file] : swaps_) digest.add(name).add(file.string());
  for (const auto& [name, bytes] : patches_) digest.add(name).add(bytes);
  const fs::path folder = fs::absolute(builds.scratch()) / "loader-changes" / digest.hex();
  fs::remove_all(folder);
  fs::create_directories(folder);
  for (const auto& [name, file] : swaps_) fs::create_symlink(file, folder / name);
  for (const auto& [name, bytes] : patches_) write_file(folder / name, bytes);
  return audited(loader::changes_variable, folder);
}

}  // namespace fpmatrix::experiment
