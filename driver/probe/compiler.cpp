#include "driver/probe/compiler.hpp"

#include <cstdlib>
#include <regex>
#include <set>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"

namespace fpmatrix::probe {
namespace {

std::string date_of(const fs::path& file) {
  return std::to_string(fs::last_write_time(file).time_since_epoch().count());
}

/// The variables through which `module load` changes what a compiler makes.
Strings compiler_settings() {
  Strings settings;
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                           "COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS",
                           "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    if (const char* value = std::getenv(name)) append(settings, {name, value});
  }
  return settings;
}

std::set<fs::path> entries_matching(const fs::path& folder, const std::regex& name) {
  std::set<fs::path> found;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (std::regex_match(entry.path().filename().string(), name)) found.insert(entry.path());
  }
  return found;
}

std::vector<fs::path> candidate_programs() {
  std::vector<fs::path> programs;
  for (const char* name : {"g++", "clang++"}) {
    if (const auto path = find_program(name)) programs.push_back(*path);
  }
  if (const auto path = find_tool("nvcc")) programs.push_back(*path);
  const std::regex host_name(R"((g|clang)\+\+(-[0-9]+)?)");
  const char* search_path = std::getenv("PATH");
  for (const std::string_view folder : split(search_path != nullptr ? search_path : "", ':')) {
    for (const fs::path& path : entries_matching(folder, host_name)) programs.push_back(path);
  }
  for (const fs::path& toolkit : entries_matching("/usr/local", std::regex("cuda-[0-9.]+"))) {
    programs.push_back(toolkit / "bin/nvcc");
  }
  return programs;
}

}  // namespace

Compiler identify_compiler(const std::string& program) {
  const auto path = find_tool(program);
  if (!path) throw Error("compiler '{}' was not found", program);
  const Finished answer = run_process(
      {.words = {*path, "--version"}, .environment = {{"LC_ALL", "C"}}, .timeout_seconds = 60});
  static const std::vector<std::pair<std::string, std::regex>> banners = {
      {"nvcc", std::regex(R"((Cuda compilation tools.* V([0-9.]+)))")},
      {"clang", std::regex(R"((.*clang version ([0-9.]+).*))")},
      // Other GNU programs begin alike, but word their licence differently.
      {"gcc", std::regex(R"((.*?\) ([0-9]+\.[0-9.]+).*)\n.*\n.*; see the source for copying)")}};
  for (const auto& [family, banner] : banners) {
    std::smatch match;
    if (!std::regex_search(answer.out, match, banner)) continue;
    Compiler compiler{.family = family, .version = match[2], .banner = match[1], .path = *path};
    compiler.id = fmt::format("{}-{}", family, compiler.major());
    compiler.on_gpu = family == "nvcc";
    Digest identity;
    identity.add(answer.out).add(date_of(*path)).add(compiler_settings());
    // nvcc hands host code to whichever gcc is on PATH.
    if (const auto host = find_program("gcc"); host && compiler.on_gpu)
      identity.add(date_of(*host));
    compiler.identity = identity.hex();
    return compiler;
  }
  throw Error("{} is not gcc, clang or nvcc: --version gave '{}'", path->string(),
              trim(split(answer.out + answer.err, '\n').front()));
}

std::vector<Compiler> discover_compilers() {
  std::vector<Compiler> compilers;
  std::set<fs::path> seen;
  for (const fs::path& program : candidate_programs()) {
    if (!find_program(program)) continue;
    // Wrappers such as ccache are one file under many names.
    const fs::path file = fs::canonical(program);
    if (file.filename() != "ccache" && !seen.insert(file).second) continue;
    Compiler compiler;
    try {
      compiler = identify_compiler(program);
    } catch (const Error&) {
      continue;  // A broken install must not hide the working ones.
    }
    const auto known = [&](const std::string Compiler::*field) {
      return std::any_of(compilers.begin(), compilers.end(), [&](const Compiler& other) {
        return other.family == compiler.family && other.*field == compiler.*field;
      });
    };
    if (known(&Compiler::version)) continue;
    if (known(&Compiler::id)) compiler.id = compiler.family + "-" + compiler.version;
    compilers.push_back(compiler);
  }
  return compilers;
}

}  // namespace fpmatrix::probe
