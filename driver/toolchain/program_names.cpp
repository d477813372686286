#include "driver/toolchain/program_names.hpp"

#include <mutex>

#include <regex>
#include "support/error.hpp"
#include "support/process.hpp"

namespace fpmatrix::toolchain {
namespace {

std::string file_name(const std::string& program) {
  return fs::path(program).filename();
}

bool is_generic_name(const std::string& name) {
  return name == "cc" || name == "c++" || name == "f95";
}

std::string sibling_name(const fs::path& compiler, Language language) {
  if (language == Language::cuda) language = Language::cxx;
  const auto pick = [&](const char* c, const char* cxx, const char* fortran) {
    return language == Language::c ? c : language == Language::cxx ? cxx : fortran;
  };
  const std::string name = compiler.filename();
  static const std::regex mpi(R"(mpi(cc|cxx|c\+\+|CC|f90|f77|fort))");
  if (std::regex_search(name, mpi)) {
    return compiler.parent_path() /
           std::regex_replace(name, mpi, pick("mpicc", "mpicxx", "mpif90"));
  }
  if (is_generic_name(name)) {
    if (language == Language::fortran) return default_program(language);
    return compiler.parent_path() / pick("cc", "c++", "");
  }
  const std::optional<ProgramName> known = read_program_name(name);
  if (!known || known->language == Language::cuda) return compiler;
  if (!known->family->compiles(language)) return default_program(language);
  if (known->language == language) return compiler;
  return compiler.parent_path() /
         (known->prefix + known->family->programs.at(language) + known->suffix);
}

/// Returns the banner without the program's own name, with which gcc begins it.
std::string_view without_own_name(std::string_view banner) {
  const std::size_t blank = std::min(banner.find(' '), banner.size());
  return banner.substr(blank).starts_with(" (") ? banner.substr(blank) : banner;
}

}  // namespace

bool names_compiler(const std::string& program) {
  static const std::regex other(
      R"((.*-)?(cc|CC|c\+\+|f95|flang.*|nv(c|c\+\+|fortran)|ic(x|px|c|pc)|if(x|ort))(-[0-9.]+)?)");
  static const std::regex version("(-[0-9.]+)?");
  const std::string name = file_name(program);
  const std::optional<ProgramName> known = read_program_name(name);
  return std::regex_match(name, other) ||
         (known && (known->prefix.empty() || known->prefix.ends_with('-')) &&
          std::regex_match(known->suffix, version));
}

bool is_plain_compiler_name(const std::string& name) {
  static const std::regex version("(-new)?(-[0-9]+)?$|^\\w+(-\\w+)?-linux-gnu-");
  const std::string bare = std::regex_replace(name, version, "");
  const std::optional<ProgramName> known = read_program_name(bare);
  return is_generic_name(bare) || (known && known->prefix.empty() && known->suffix.empty());
}

bool names_mpi_wrapper(const std::string& program) {
  static const std::regex wrapper(R"(mpi(cc|cxx|c\+\+|CC|f77|f90|fort)(\..*)?)");
  return std::regex_match(file_name(program), wrapper);
}

Language language_of_program(const std::string& program) {
  const std::string name = file_name(program);
  if (const std::optional<ProgramName> known = read_program_name(name)) return known->language;
  if (has_text(name, "fortran") || has_text(name, "f95")) return Language::fortran;
  return has_text(name, "++") || name == "CC" ? Language::cxx : Language::c;
}

const Family& family_of_program(const std::string& program) {
  const std::optional<ProgramName> known = read_program_name(file_name(program));
  return known ? *known->family : default_family(Language::c);
}

std::string with_family_name(const std::string& name) {
  const std::optional<ProgramName> known = read_program_name(name);
  if (!known || known->language != Language::cxx) return name;
  return known->prefix + known->family->name + known->suffix;
}

Compiler sibling(const Compiler& compiler, Language language) {
  const std::string name = sibling_name(compiler.path, language);
  if (name == compiler.path) return compiler;
  static std::mutex mutex;
  static std::map<std::string, Compiler> identified;
  const std::lock_guard lock(mutex);
  if (!identified.contains(name)) identified.emplace(name, identify_compiler(name));
  Compiler other = identified.at(name);
  Strings target = compiler.is_cross() ? compiler.fixed_flags : Strings();
  take_target(target, other);
  return other;
}

Compiler find_by_banner(const std::string& name, const std::string& banner) {
  Strings names{name};
  static const std::regex version(R"((?:\) |version |V)([0-9]+)\.)");
  if (std::smatch match; std::regex_search(banner, match, version)) {
    names.push_back(name + "-" + match[1].str());
    const Language language = language_of_program(name);
    for (const Family& family : families()) {
      if (!is_generic_name(name) || !family.compiles(language)) continue;
      const std::string& program = family.programs.at(language);
      append(names, {program, program + "-" + match[1].str()});
    }
  }
  for (const std::string& candidate : names) {
    if (!find_program(candidate)) continue;
    Compiler found = identify_compiler(candidate);
    if (without_own_name(found.banner) == without_own_name(banner)) return found;
  }
  throw Error("{} is not on PATH", banner);
}

}  // namespace fpmatrix::toolchain
