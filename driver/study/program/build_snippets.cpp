#include "driver/study/program/build_snippets.hpp"

#include <fmt/format.h>

#include <map>

#include "support/files.hpp"

namespace fpmatrix::study {
namespace {

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (contains(special, letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

const char* make_variable(toolchain::Language language) {
  return std::array{"CFLAGS", "CXXFLAGS", "NVCCFLAGS", "FFLAGS"}.at(
      static_cast<std::size_t>(language));
}

}  // namespace

std::string for_cmake(const MixedBuild& build) {
  std::string text = fmt::format("add_compile_options({})\n", join(build.flags, " "));
  if (!build.link_flags.empty())
    text += fmt::format("add_link_options({})\n", join(build.link_flags, " "));
  if (build.files.empty()) return text;
  text += "set_property(SOURCE";
  for (const auto& [file, language] : build.files)
    text += " \"" + with_backslashes(file, "\\\"$;") + "\"";
  return text +
         fmt::format("\n  APPEND PROPERTY COMPILE_OPTIONS {})\n", join(build.strict_flags, " "));
}

std::string for_make(const MixedBuild& build) {
  std::string text;
  for (const toolchain::Language language : build.languages)
    text += fmt::format("{} += {}\n", make_variable(language), shell_join(build.flags));
  if (!build.link_flags.empty())
    text += fmt::format("LDFLAGS += {}\n", shell_join(build.link_flags));
  std::map<toolchain::Language, Strings> objects;
  for (const auto& [file, language] : build.files) {
    const std::string object = fs::path(file).replace_extension(".o");
    objects[language].push_back(replace_all(with_backslashes(object, " #:%\\"), "$", "$$"));
  }
  for (const auto& [language, names] : objects) {
    text += fmt::format("{}: {} += {}\n", join(names, " "), make_variable(language),
                        shell_join(build.strict_flags));
  }
  return text;
}

}  // namespace fpmatrix::study
