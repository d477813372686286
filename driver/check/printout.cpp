#include "driver/check/printout.hpp"

#include "driver/program/fields.hpp"

namespace fpmatrix::check {
namespace {

/// The padding before a masked number goes too, since it varies with the number's width.
std::string with_masks(std::string_view line, program::Place place, const program::Places& masked) {
  std::string text;
  const char* rest = line.data();
  for (const std::string_view number : program::split_fields(line).numbers) {
    if (masked.contains(place)) {
      text.append(rest, number.data());
      while (text.ends_with(' ')) text.pop_back();
      if (!text.empty()) text += ' ';
      text += mask;
      rest = number.data() + number.size();
    }
    ++place.field;
  }
  const std::string_view tail(rest, line.data() + line.size());
  return text + (tail.starts_with(' ') && rest != line.data() ? " " + std::string(trim(tail))
                                                              : std::string(tail));
}

}  // namespace

Outputs outputs_of(const program::Comparison& run, const Strings& names,
                   const program::Places& masked, const Survey& survey) {
  Outputs outputs;
  for (std::size_t stream = 0; stream < names.size(); ++stream) {
    Strings& lines = outputs[survey.portable(names[stream])];
    for (const auto& [number, text] : run.lines()[stream]) {
      const program::Place start{static_cast<int>(stream), number, 0};
      lines.push_back(storable(
          survey.portable(masked.empty() ? std::string(text) : with_masks(text, start, masked))));
    }
  }
  return outputs;
}

void drop_ignored(Outputs& outputs, const program::Leniency& leniency) {
  for (auto& [name, lines] : outputs) {
    if (lines.empty()) continue;
    const program::Comparison kept({.streams = {join(lines, "\n") + "\n"}}, {}, leniency);
    lines.clear();
    for (const auto& line : kept.lines().front()) lines.emplace_back(line.text);
  }
}

}  // namespace fpmatrix::check
