#include "driver/subject/program/fortran.hpp"

#include <functional>
#include <map>
#include <regex>

#include "support/error.hpp"

namespace fpmatrix::program {
namespace {

using Needs = std::vector<std::vector<std::size_t>>;

/// Returns the pattern's first capture group from each statement that it matches.
Strings names_in_statements(const std::string& text, const std::regex& pattern) {
  Strings names;
  for (const std::string_view line : split_lines(text)) {
    for (const std::string_view part : split(line.substr(0, line.find('!')), ';')) {
      const std::string statement = lower_case(trim(part).substr(0, 200));
      std::smatch match;
      if (std::regex_search(statement, match, pattern, std::regex_constants::match_continuous)) {
        names.push_back(match[1]);
      }
    }
  }
  return names;
}

void reject_cycles(const Needs& needs) {
  enum class Visit { fresh, open, closed };
  std::vector<Visit> visits(needs.size(), Visit::fresh);
  const std::function<void(std::size_t)> visit = [&](std::size_t source) {
    if (visits[source] == Visit::closed) return;
    if (visits[source] == Visit::open) {
      throw Error("the Fortran sources use one another's modules in a circle");
    }
    visits[source] = Visit::open;
    for (const std::size_t needed : needs[source]) visit(needed);
    visits[source] = Visit::closed;
  };
  for (std::size_t source = 0; source < needs.size(); ++source) visit(source);
}

}  // namespace

Strings modules_defined_in(const std::string& text) {
  static const std::regex defines(R"((?:module\s|submodule\s*\(.*\))\s*(\w+)$)");
  return names_in_statements(text, defines);
}

Needs module_needs(const Strings& texts) {
  static const std::regex uses(
      R"((?:use\b\s*(?:,\s*\w+\s*)?(?:::)?|submodule\s*\((?:.*:)?)\s*(\w+))");
  std::map<std::string, std::size_t> defining_sources;
  for (std::size_t source = 0; source < texts.size(); ++source) {
    for (const std::string& name : modules_defined_in(texts[source])) {
      defining_sources.emplace(name, source);
    }
  }
  Needs needs(texts.size());
  for (std::size_t source = 0; source < texts.size(); ++source) {
    for (const std::string& name : names_in_statements(texts[source], uses)) {
      const auto home = defining_sources.find(name);
      if (home != defining_sources.end() && home->second != source &&
          !contains(needs[source], home->second)) {
        needs[source].push_back(home->second);
      }
    }
  }
  reject_cycles(needs);
  return needs;
}

std::set<fs::path> fortran_includes(const Source& source) {
  std::set<fs::path> found;
  if (source.language != Language::fortran) return found;
  static const std::regex include(R"(#?\s*include\s*["'<]([^"'>]+).*)", std::regex::icase);
  std::vector<fs::path> folders = {source.path().parent_path(), source.folder};
  for (const std::string& flag : source.flags) {
    if (flag.starts_with("-I")) folders.push_back(source.folder / flag.substr(2));
  }
  const std::function<void(const fs::path&)> scan = [&](const fs::path& file) {
    const std::string text = read_file(file);
    std::vector<fs::path> places = folders;
    places.push_back(file.parent_path());
    for (const std::string_view line : split_lines(text)) {
      const std::string statement(trim(line).substr(0, 200));
      std::smatch match;
      if (!std::regex_match(statement, match, include)) continue;
      for (const fs::path& place : places) {
        const fs::path included = fs::weakly_canonical(place / match.str(1));
        if (fs::is_regular_file(included) && found.insert(included).second) scan(included);
      }
    }
  };
  scan(source.path());
  return found;
}

}  // namespace fpmatrix::program
