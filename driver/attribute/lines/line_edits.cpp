#include "driver/attribute/lines/line_edits.hpp"

#include "driver/intervene/source/pin/line_patch.hpp"

namespace fpmatrix::explain {

Strings lines_of_file(const fs::path& file) {
  const std::string source = read_file(file);
  const auto lines = split(source, '\n');
  return {lines.begin(), lines.end()};
}

pin::Patch replacing(const std::map<pin::Line, std::string>& texts, const std::string& summary,
                     const fs::path& folder) {
  pin::EditedLines files;
  for (const auto& [place, text] : texts) {
    if (!files.contains(place.file)) files[place.file] = pin::lines_of(read_file(place.file));
    std::string& line = files[place.file].at(place.line - 1);
    const bool lacks_return = line.ends_with("\r\n") && !text.ends_with('\r');
    const char* ending = lacks_return ? "\r\n" : line.ends_with('\n') ? "\n" : "";
    line.assign(text).append(ending);
  }
  return pin::patch_of_lines(files, summary, folder);
}

}  // namespace fpmatrix::explain
