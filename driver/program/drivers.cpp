#include "driver/program/drivers.hpp"

#include <array>
#include <map>
#include <mutex>
#include <regex>

#include "support/process.hpp"

namespace fpmatrix::program {
namespace {

const std::string to_host = "-Xcompiler=";

/// Asks once for each key, whichever thread comes first.
template <class Ask>
auto remembered(const std::string& key, const Ask& ask) {
  static std::mutex mutex;
  static std::map<std::string, decltype(ask())> answers;
  const std::lock_guard lock(mutex);
  const auto known = answers.find(key);
  return known != answers.end() ? known->second : answers.emplace(key, ask()).first->second;
}

std::string sibling_name(const fs::path& compiler, Language language) {
  struct Family {
    std::regex any;
    std::array<const char*, 3> names;
  };
  static const std::array<Family, 4> families{{
      {std::regex(R"(mpi(cc|cxx|c\+\+|CC|f90|f77|fort))"), {"mpicc", "mpicxx", "mpif90"}},
      {std::regex(R"(clang(\+\+)?)"), {"clang", "clang++", ""}},
      {std::regex(R"(gcc|g\+\+|gfortran)"), {"gcc", "g++", "gfortran"}},
      {std::regex(R"(^(cc|c\+\+|f95)$)"), {"cc", "c++", ""}},
  }};
  const std::size_t column = language == Language::c ? 0 : language == Language::fortran ? 2 : 1;
  const std::string name = compiler.filename();
  for (const auto& [any, names] : families) {
    if (!std::regex_search(name, any)) continue;
    if (*names.at(column) == '\0') return "gfortran";
    return compiler.parent_path() / std::regex_replace(name, any, names.at(column));
  }
  return compiler;
}

bool is_preprocessor_flag(const std::string& flag) {
  return flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-I");
}

Strings handed_to_host(const Strings& flags) {
  Strings handed;
  for (const std::string& flag : flags) {
    const bool sets_code =
        flag.starts_with("-O") || flag.starts_with("-f") || flag.starts_with("-m");
    if (sets_code) handed.push_back(to_host + replace_all(flag, ",", "\\,"));
    if (is_preprocessor_flag(flag)) handed.push_back(flag);
  }
  return handed;
}

Strings meant_for_host(const Strings& flags) {
  Strings meant;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    std::string flag = flags[i];
    if (flag == "-Xcompiler" && i + 1 < flags.size()) flag = to_host + flags[++i];
    if (flag.starts_with(to_host)) {
      append(meant, shell_split(replace_all(flag.substr(to_host.size()), ",", " ")));
    } else if (flag.starts_with("-O") || is_preprocessor_flag(flag)) {
      meant.push_back(flag);
    }
  }
  return meant;
}

}  // namespace

bool is_other_dialect(const std::string& flag, Language language) {
  if (!flag.starts_with("-std=")) return false;
  const Language its = has_text(flag, "++")                                  ? Language::cxx
                       : flag.starts_with("-std=f") || flag == "-std=legacy" ? Language::fortran
                                                                             : Language::c;
  return its != (language == Language::cuda ? Language::cxx : language);
}

probe::Compiler sibling(const probe::Compiler& compiler, Language language) {
  const std::string name = sibling_name(compiler.path, language);
  if (name == compiler.path) return compiler;
  return remembered(name, [&] { return probe::identify_compiler(name); });
}

bool accepts(const probe::Compiler& compiler, const std::string& flag) {
  if (!flag.starts_with("-f") && !flag.starts_with("-m")) return true;
  return remembered(compiler.identity + flag, [&] {
    return run_process({.words = {compiler.path, flag, "-E", "-x", "c", "/dev/null"}}).ok();
  });
}

Strings flags_for(const Build& build, const probe::Compiler& compiler, Language language) {
  const bool from_nvcc = build.compiler.family == "nvcc";
  const bool to_nvcc = compiler.family == "nvcc";
  Strings flags = from_nvcc == to_nvcc ? build.flags
                  : to_nvcc            ? handed_to_host(build.flags)
                                       : meant_for_host(build.flags);
  std::erase_if(flags, [&](const std::string& flag) {
    const bool foreign = !to_nvcc && compiler.family != build.compiler.family;
    return is_other_dialect(flag, language) || (foreign && !accepts(compiler, flag));
  });
  return flags;
}

Build for_source(const Build& build, const Source& source) {
  Build own{build.compiler, source.flags};
  if (source.compiler) {
    const bool on_nvcc = source.compiler->family == "nvcc";
    own.compiler = on_nvcc != (build.compiler.family == "nvcc") ? *source.compiler
                   : on_nvcc                                    ? build.compiler
                             : sibling(build.compiler, source.language);
    if (own.compiler.version != source.compiler->version && !on_nvcc) {
      std::erase_if(own.flags,
                    [&](const std::string& flag) { return !accepts(own.compiler, flag); });
    }
  }
  append(own.flags,
         source.compiler ? flags_for(build, own.compiler, source.language) : build.flags);
  if (own.compiler.family != "nvcc") std::erase_if(own.flags, is_warning_flag);
  return own;
}

bool is_warning_flag(const std::string& flag) {
  const bool passes_on = flag.size() > 3 && flag[3] == ',';
  return (flag.starts_with("-W") && !passes_on) || flag == "-w" || flag.starts_with("-pedantic");
}

Strings observing_flags(const probe::Compiler& compiler) {
  if (compiler.family == "nvcc") return {"-lineinfo", "-Xcompiler=-g1"};
  if (compiler.family == "clang") {
    return {"-gdwarf-4", "-gline-tables-only", "-Qunused-arguments", "-Wuninitialized",
            "-Wconditional-uninitialized"};
  }
  return {"-gdwarf-4", "-g1", "-gno-record-gcc-switches", "-Wuninitialized",
          "-Wmaybe-uninitialized"};
}

Build own_build(const Program& program) {
  const auto rank = [](const Source& source) {
    return std::pair(source.language == Language::cuda, source.language != Language::fortran);
  };
  return {
      std::max_element(program.sources.begin(), program.sources.end(), [&](auto& one, auto& other) {
        return rank(one) < rank(other);
      })->compiler.value()};
}

}  // namespace fpmatrix::program
