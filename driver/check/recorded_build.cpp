#include "driver/check/recorded_build.hpp"

#include <regex>

#include "driver/check/changes.hpp"
#include "driver/support/error.hpp"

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

explain::Request recorded_against(program::Program program, const program::Build& today,
                                  const Record& then, const Record& now, const Survey& survey) {
  const FlagEdit edit = source_flag_edit(then, now);
  for (program::Source& source : program.sources) {
    std::erase_if(source.flags, [&](const std::string& flag) {
      return contains(edit.added, survey.portable(flag));
    });
  }
  const auto build = [&](probe::Compiler compiler, Strings flags, const Strings& more) {
    append(flags, more);
    for (std::string& flag : flags) flag = survey.local(flag);
    return program::Recipe{{std::move(compiler), flags}};
  };
  return {std::move(program),
          build(recorded_compiler(then, today.compiler), edit.removed, then.flags),
          build(today.compiler, edit.added, today.flags)};
}

}  // namespace fpmatrix::check
