#include "driver/experiment/runs/swapped_functions.hpp"

#include "driver/experiment/program/switched_builds.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::experiment {
namespace {

std::string c_string(std::string_view text) {
  std::string literal;
  for (const unsigned char c : text) literal += fmt::format("\\{:03o}", c);
  return '"' + literal + '"';
}

/// Returns a copy of the library under another internal name, so that the loader never takes it for
/// the original. Links to its neighbours let it find the libraries that it needs.
fs::path private_copy(const LoadedFile& library, const fs::path& scratch) {
  const std::string bytes = read_file(library.file);
  const fs::path folder = fs::absolute(scratch) / "library-copies" / Digest().add(bytes).hex();
  const std::string name = "_" + library.name.substr(1);
  if (fs::exists(folder / name)) return folder / name;
  fs::remove_all(folder);
  fs::create_directories(folder);
  for (const auto& entry : fs::directory_iterator(library.file.parent_path())) {
    if (has_text(entry.path().filename().string(), ".so") && entry.path().filename() != name)
      fs::create_symlink(entry.path(), folder / entry.path().filename());
  }
  write_file(folder / name, replace_all(bytes, library.name + '\0', name + '\0'));
  return folder / name;
}

}  // namespace

program::RunOptions with_swapped_functions(
    const ProgramBuilds& builds, const std::vector<SwappedFunction>& functions,
    const std::map<std::string, std::optional<std::string>>& variables) {
  std::map<fs::path, fs::path> copies;
  std::string header = "#define FUNCTIONS(F)";
  for (std::size_t index = 0; const SwappedFunction& function : functions) {
    fs::path& copy = copies[function.other.file];
    if (copy.empty()) copy = private_copy(function.other, builds.scratch());
    header +=
        fmt::format(" F({}, {}, {})", index++, c_string(copy.native()), c_string(function.symbol));
  }
  header += "\n#define VARIABLES(V)";
  for (const auto& [name, value] : variables)
    header += fmt::format(" V({}, {})", c_string(name), value ? c_string(*value) : "0");
  // A copy that reads other variables needs its own state, and not that of the original.
  header +=
      fmt::format("\n#define LOADING (RTLD_LAZY{})\n", variables.empty() ? "" : " | RTLD_DEEPBIND");
  build::Builder builder = builds.step_builder();
  const fs::path source = resource_path("kernels/runners/swapped_functions.c");
  const fs::path library = builder.add(
      {"swap.so",
       {toolchain::default_program(program::Language::c), "-shared", "-fPIC", "-include",
        write_by_content(builder.folder(), header, ".h"), source, "-ldl", "-o", build::output_word},
       {source}});
  builder.build("");
  if (const build::Outcome made = builder.outcome(library); !made.ok) throw Error("{}", made.log);
  return {.preloaded = library};
}

}  // namespace fpmatrix::experiment
