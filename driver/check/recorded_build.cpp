#include "driver/check/recorded_build.hpp"

#include <regex>
#include <set>

#include "driver/program/drivers.hpp"
#include "support/error.hpp"

namespace fpmatrix::check {
namespace {

/// A compiler's version, without the name that it was called by.
std::string_view edition_of(std::string_view banner) {
  return has_text(banner, "clang") ? banner
                                   : banner.substr(std::min(banner.find(' '), banner.size()));
}

/// After an upgrade, the old compiler is often still there under its number.
probe::Compiler recorded_compiler(const Record& then, const probe::Compiler& today) {
  if (today.banner == then.version && today.path.filename() == then.compiler) return today;
  Strings names{then.compiler};
  static const std::regex version(R"((?:\) |version |V)([0-9]+)\.)");
  if (std::smatch match; std::regex_search(then.version, match, version)) {
    names.push_back(then.compiler + "-" + match[1].str());
    const bool cxx = has_text(then.compiler, "++");
    const bool clang = has_text(then.version, "clang");
    if (then.compiler == "cc" || then.compiler == "c++") {
      const std::string family = clang ? (cxx ? "clang++" : "clang") : (cxx ? "g++" : "gcc");
      append(names, {family, family + "-" + match[1].str()});
    }
  }
  for (const std::string& name : names) {
    if (!find_program(name)) continue;
    probe::Compiler found = probe::identify_compiler(name);
    if (edition_of(found.banner) == edition_of(then.version)) return found;
  }
  throw Error("{} is not on PATH", then.version);
}

}  // namespace

Strings other_compilers(const program::Program& program, const program::Build& build) {
  std::set<std::string> versions;
  for (const program::Source& source : program.sources) {
    if (source.language != program::Language::fortran && !program.has(program::Language::cuda))
      continue;
    versions.insert(program::for_source(build, source).compiler.banner);
  }
  versions.erase(build.compiler.banner);
  return {versions.begin(), versions.end()};
}

program::Build recorded_build(const Record& then, const program::Build& today,
                              const program::Program& program) {
  program::Build build{recorded_compiler(then, today.compiler), then.flags};
  if (other_compilers(program, build) != then.other_compilers) {
    throw Error("it also had {}", join(then.other_compilers, " and "));
  }
  return build;
}

}  // namespace fpmatrix::check
