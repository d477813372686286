#include "driver/attribute/lines/line_edits.hpp"

#include "driver/experiment/program/code_view.hpp"

namespace fpmatrix::explain {

Strings lines_of_file(const fs::path& file) {
  const std::string source = read_file(file);
  const auto lines = split(source, '\n');
  return {lines.begin(), lines.end()};
}

pin::Patch replacing(const std::map<pin::Line, std::string>& texts, const std::string& summary,
                     const fs::path& folder) {
  pin::Patch patch{.summary = summary};
  std::map<fs::path, Strings> files;
  for (const auto& [place, text] : texts) {
    if (!files.contains(place.file)) {
      files[place.file] = lines_of_file(place.file);
      patch.diff += fmt::format("--- a/{0}\n+++ b/{0}\n", shown_path(place.file, folder));
    }
    std::string& line = files[place.file].at(place.line - 1);
    patch.diff += fmt::format("@@ -{0} +{0} @@\n-{1}\n+{2}\n", place.line, line, text);
    line = text;
  }
  for (const auto& [file, lines] : files) patch.files[file] = join(lines, "\n");
  return patch;
}

}  // namespace fpmatrix::explain
