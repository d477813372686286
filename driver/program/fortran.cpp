#include "driver/program/fortran.hpp"

#include <functional>
#include <map>
#include <regex>

#include "driver/support/error.hpp"

namespace fpmatrix::program {
namespace {

using Needs = std::vector<std::vector<std::size_t>>;

/// The first group of each statement that the pattern matches.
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

void refuse_circles(const Needs& needs) {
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

Needs module_needs(const Strings& texts) {
  static const std::regex defines(R"((?:module\s|submodule\s*\(.*\))\s*(\w+)$)");
  static const std::regex uses(
      R"((?:use\b\s*(?:,\s*\w+\s*)?(?:::)?|submodule\s*\((?:.*:)?)\s*(\w+))");
  std::map<std::string, std::size_t> homes;
  for (std::size_t source = 0; source < texts.size(); ++source) {
    for (const std::string& name : names_in_statements(texts[source], defines)) {
      homes.emplace(name, source);
    }
  }
  Needs needs(texts.size());
  for (std::size_t source = 0; source < texts.size(); ++source) {
    for (const std::string& name : names_in_statements(texts[source], uses)) {
      const auto home = homes.find(name);
      if (home != homes.end() && home->second != source && !contains(needs[source], home->second)) {
        needs[source].push_back(home->second);
      }
    }
  }
  refuse_circles(needs);
  return needs;
}

}  // namespace fpmatrix::program
