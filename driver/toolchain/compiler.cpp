#include "driver/toolchain/compiler.hpp"

#include <cstdlib>
#include <regex>
#include <set>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/resources.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::toolchain {
namespace {

std::string date_of(const fs::path& file) {
  return std::to_string(fs::last_write_time(file).time_since_epoch().count());
}

/// Returns the name and value of each set environment variable that affects the compiler's output.
/// `module load` often sets these.
Strings compiler_settings(const Family& family) {
  Strings settings;
  for (const std::string& name : family.variables) {
    if (const char* value = std::getenv(name.c_str())) append(settings, {name, value});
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
  Strings names;
  for (const Family& family : families()) {
    if (const auto path = find_tool(family.main_program())) programs.push_back(*path);
    if (family.installed_in.empty())
      names.push_back(replace_all(family.main_program(), "+", "\\+"));
  }
  const std::regex versioned(fmt::format("({})(-[0-9]+)?", join(names, "|")));
  const char* search_path = std::getenv("PATH");
  for (const std::string_view folder : split(search_path != nullptr ? search_path : "", ':')) {
    for (const fs::path& path : entries_matching(folder, versioned)) programs.push_back(path);
  }
  for (const Family& family : families()) {
    if (family.installed_in.empty()) continue;
    const fs::path pattern = family.installed_in;
    for (const fs::path& prefix :
         entries_matching(pattern.parent_path(), std::regex(pattern.filename().string()))) {
      programs.push_back(prefix / "bin" / family.main_program());
    }
  }
  return programs;
}

/// Returns "gcc, clang or nvcc".
std::string family_names() {
  Strings names;
  for (const Family& family : families()) names.push_back(family.name);
  return join({names.begin(), names.end() - 1}, ", ") + " or " + names.back();
}

}  // namespace

Compiler identify_compiler(const std::string& program) {
  const auto path = find_tool(program);
  if (!path) throw Error("compiler '{}' was not found", program);
  const Finished answer = run_process(
      {.words = {*path, "--version"}, .environment = {{"LC_ALL", "C"}}, .timeout_seconds = 60});
  // A compiler that is based on another may print that one's banner too, so later families win.
  for (auto family = families().rbegin(); family != families().rend(); ++family) {
    std::smatch match;
    if (!std::regex_search(answer.out, match, family->banner)) continue;
    Compiler compiler{
        .family = family->name, .version = match[2], .banner = match[1], .path = *path};
    compiler.id = fmt::format("{}-{}", family->name, compiler.major());
    compiler.on_gpu = compiler.is_cuda();
    StoredDigest identity;
    identity.add(answer.out).add(date_of(*path)).add(compiler_settings(*family));
    // A CUDA compiler takes its host compiler from PATH.
    const auto host = compiler.on_gpu
                          ? find_program(family_named(family->host).programs.at(Language::c))
                          : std::nullopt;
    if (host) identity.add(date_of(*host));
    compiler.identity = identity.hex();
    return compiler;
  }
  throw Error("{} is not {}: --version gave '{}'", path->string(), family_names(),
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

}  // namespace fpmatrix::toolchain
