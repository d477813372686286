#include "driver/check/recorded_build.hpp"

#include <set>

#include "driver/subject/program/drivers.hpp"
#include "support/error.hpp"

namespace fpmatrix::check {
namespace {

toolchain::Compiler recorded_compiler(const Record& then, const toolchain::Compiler& today) {
  if (today.banner == then.version && today.path.filename() == then.compiler) return today;
  return toolchain::find_by_banner(then.compiler, then.version);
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
