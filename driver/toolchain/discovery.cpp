#include "driver/toolchain/discovery.hpp"

#include <cstdlib>
#include <regex>
#include <set>

#include "driver/toolchain/program_names.hpp"
#include "support/error.hpp"
#include "support/resources.hpp"

namespace fpmatrix::toolchain {
namespace {

std::set<fs::path> entries_matching(const fs::path& folder, const std::regex& name) {
  std::set<fs::path> found;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (std::regex_match(entry.path().filename().string(), name)) found.insert(entry.path());
  }
  return found;
}

/// Returns the compilers that the environment announces, as conda and modules do.
std::vector<fs::path> announced_programs() {
  std::vector<fs::path> programs;
  for (const char* variable : {"CXX", "CC", "FC"}) {
    const char* value = std::getenv(variable);
    for (const std::string_view word : split(value != nullptr ? value : "", ' ')) {
      if (!names_compiler(std::string(word))) continue;
      try {
        const Compiler named = identify_compiler(std::string(word));
        const bool has_cxx = named.traits().compiles(Language::cxx);
        programs.push_back(has_cxx ? sibling(named, Language::cxx).path : named.path);
      } catch (const Error&) {
        continue;
      }
    }
  }
  return programs;
}

}  // namespace

std::vector<fs::path> candidate_programs(const Family& family) {
  std::vector<fs::path> programs;
  if (const auto path = find_tool(family.main_program())) programs.push_back(*path);
  if (!family.installed_in.empty()) {
    const fs::path pattern = family.installed_in;
    for (const fs::path& prefix :
         entries_matching(pattern.parent_path(), std::regex(pattern.filename().string()))) {
      programs.push_back(prefix / "bin" / family.main_program());
    }
  }
  const std::string name = replace_all(family.main_program(), "+", "\\+") + "(-new)?(-[0-9]+)?";
  const char* search_path = std::getenv("PATH");
  // A name with a target before it is usually a second name of the same compiler.
  const std::regex either("(.*-linux-gnu-)?" + name);
  std::vector<fs::path> prefixed;
  for (const std::string_view folder : split(search_path != nullptr ? search_path : "", ':')) {
    for (const fs::path& path : entries_matching(folder, either))
      (has_text(path.filename().native(), "-linux-") ? prefixed : programs).push_back(path);
  }
  append(programs, prefixed);
  return programs;
}

std::vector<Compiler> discover_compilers() {
  std::vector<fs::path> programs = announced_programs();
  for (const Family& family : families()) append(programs, candidate_programs(family));
  std::vector<Compiler> compilers;
  std::set<fs::path> seen;
  for (const fs::path& program : programs) {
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
    if (!compiler.problem.empty()) fmt::print(stderr, "fpmatrix: note: {}\n", compiler.problem);
    if (known(&Compiler::version) || compiler.is_cross() || !compiler.problem.empty()) continue;
    if (known(&Compiler::id)) compiler.id = compiler.family + "-" + compiler.version;
    compilers.push_back(compiler);
  }
  // The first of each family goes before the other versions.
  const auto place = [&, all = compilers](const Compiler& one) {
    const auto first = std::find_if(all.begin(), all.end(),
                                    [&](auto& other) { return other.family == one.family; });
    return std::pair(first->id != one.id, &one.traits() - families().data());
  };
  std::stable_sort(compilers.begin(), compilers.end(),
                   [&](auto& one, auto& other) { return place(one) < place(other); });
  return compilers;
}

}  // namespace fpmatrix::toolchain
