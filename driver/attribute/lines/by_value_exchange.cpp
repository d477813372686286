#include "driver/attribute/lines/by_value_exchange.hpp"

#include <regex>

#include "driver/attribute/lines/interventions.hpp"
#include "driver/attribute/lines/line_edits.hpp"
#include "driver/subject/program/drivers.hpp"
#include "support/digest.hpp"
#include "support/minimise.hpp"
#include "support/resources.hpp"

namespace fpmatrix::explain {
namespace {

// The modes that tell kernels/runners/exchange.cpp what to do with a line's values.
constexpr char leaves = '-';
constexpr char saves = 's';
constexpr char takes = 't';

class ValueExchange {
 public:
  ValueExchange(ProgramExperiments& experiments, EditedSources& edited_sources,
                const Suspect& suspect, const pin::Lines& lines)
      : experiments_(experiments), edited_sources_(edited_sources), suspect_(suspect) {
    std::map<pin::Line, std::string> texts;
    for (const pin::Line& line : lines) {
      const auto text = with_exchange(blamed_line(line, false, {}).text, lines_.size());
      if (!text || program::language_of(line.file) == program::Language::c) continue;
      texts[line] = *text;
      lines_.push_back(line);
    }
    patch_ = replacing(texts, "", experiments.program().folder);
    const std::string name = Digest().add(suspect.strict().key()).add(suspect.loose().key()).hex();
    values_ = fs::absolute(experiments.scratch()) / "values" / name;
  }

  /// Returns the fewest lines whose strict values restore the output. Returns nothing if there are
  /// no such lines, or if the inserted calls themselves change a result.
  std::optional<pin::Lines> find() {
    if (lines_.empty()) return std::nullopt;
    fs::create_directories(values_);
    const std::size_t count = lines_.size();
    if (!experiments_.agree(built_to(suspect_.strict(), std::string(count, saves)),
                            suspect_.strict()) ||
        !experiments_.agree(built_to(suspect_.loose(), std::string(count, leaves)),
                            suspect_.loose()) ||
        !restores(std::string(count, takes))) {
      return std::nullopt;
    }
    // Every line has just been given the strict values, so a line whose own result still differed
    // did not inherit the difference.
    Subset origins;
    for (std::size_t id = 0; id < count; ++id) {
      if (fs::exists(values_ / fmt::format("{}.differs", id))) origins.push_back(id);
    }
    const auto needed = minimal_items(origins, [&](const Subset& ids, const Subset*) {
      std::string modes(count, leaves);
      for (const std::size_t id : ids) modes[id] = takes;
      return restores(modes);
    });
    if (!needed) return std::nullopt;
    const std::vector<pin::Line> found = select(lines_, *needed);
    return pin::Lines(found.begin(), found.end());
  }

 private:
  bool restores(const std::string& modes) {
    return experiments_.agree(built_to(suspect_.loose(), modes), suspect_.strict(),
                              &suspect_.moved);
  }

  /// Returns the recipe with the exchange calls in these modes. The modes are in a separate object,
  /// so another choice of lines needs only a link.
  Recipe built_to(const Recipe& plain, const std::string& modes) {
    Recipe recipe = edited_sources_.patched(plain, patch_);
    for (program::Overlay::Source& source : recipe.overlay.sources) {
      if (!source.file.empty())
        append(source.flags, {"-include", resource_path("kernels/runners/exchange.hpp")});
    }
    const fs::path source = resource_path("kernels/runners/exchange.cpp");
    const toolchain::Compiler& compiler = plain.build.compiler;
    Strings command =
        compiler.command({"-c", "-fPIC", "-fno-exceptions", source, "-o", build::output_word,
                          fmt::format("-DFPM_MODES=\"{}\"", modes),
                          fmt::format("-DFPM_FOLDER={}", c_text(values_))});
    if (contains(plain.build.flags, "-m32")) command.emplace_back("-m32");
    build::Builder builder = experiments_.step_builder();
    recipe.overlay.link_inputs.push_back(
        builder.add({"exchange.o", command, {source}, compiler.identity}));
    builder.build("");
    return recipe;
  }

  static std::string c_text(const std::string& text) {
    return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
  }

  ProgramExperiments& experiments_;
  EditedSources& edited_sources_;
  const Suspect& suspect_;
  std::vector<pin::Line> lines_;
  pin::Patch patch_;
  fs::path values_;
};

/// Sets the suspect's lines to the fewest that compute different values from the same operands, and
/// that restore the output when they are given the strict build's values.
void exchange_values(ProgramExperiments& experiments, CodeView& code, EditedSources& edited_sources,
                     Suspect& suspect) {
  const bool on_host = !suspect.with.build.compiler.is_cuda();
  if (!on_host || !experiments.program().has(program::Language::cxx) ||
      edited_sources.pinner() == nullptr)
    return;
  // Pinning has already tried the lines that do their own arithmetic.
  pin::Lines lines = code.lines_with_library_code(suspect.with);
  lines.merge(code.lines_with_library_code(suspect.without));
  const auto found = ValueExchange(experiments, edited_sources, suspect, lines).find();
  if (!found) return;
  suspect.lines = *found;
  suspect.cause.line_proof = fmt::format(
      "its values are the first to differ, and giving it alone those of the build {} the flags, in "
      "a scratch copy, removes the difference",
      suspect.cause.in_b ? "without" : "with");
}

}  // namespace

std::optional<std::string> with_exchange(const std::string& line, std::size_t id) {
  static const std::string rest = R"([^;{}]*)";
  static const std::string end = R"(;\s*(//.*)?)";
  static const std::regex assignment(
      R"((\s*(?:(?:for|if)\s*\(.*\)\s+)?)([A-Za-z_]\w*(?:(?:\.|->)\w+|\[[\w\s]+\]|\([\w\s,]+\))*))"
      R"(((?:\.noalias\(\)|\.array\(\))?\s*[-+*/]?=(?!=))" +
      rest + ")" + end);
  static const std::regex declaration(
      R"((\s*)(?:const\s+)?((?!return\b|static\b|constexpr\b|else\b|using\b|throw\b|delete\b)[A-Za-z_][\w:]*(?:<[^;=]*>)?)\s+(?:const\s+)?([A-Za-z_]\w*)(\s*[=(])" +
      rest + ")" + end);
  static const std::regex result(R"((\s*)return\s+([^;{}]*[()*/+-][^;{}]*))" + end);
  std::smatch match;
  if (line.size() > 500) return std::nullopt;
  if (std::regex_match(line, match, result)) {
    return match.format(fmt::format("$1return fpm_exchange_detail::Returned{{{}}}, ($2);", id));
  }
  if (std::regex_match(line, match, declaration)) {
    return match.format(fmt::format("$1$2 $3$4; fpm_exchange({}, $3);", id));
  }
  if (std::regex_match(line, match, assignment)) {
    return match.format(fmt::format("$1(void)($2$3), fpm_exchange({}, $2);", id));
  }
  return std::nullopt;
}

bool find_lines_by_value_exchange(const LineSearch& search, Suspects& suspects, bool restored) {
  for (Suspect& suspect : suspects) {
    if (restored || !suspect.is_open() || !suspect.lines.empty() ||
        search.edited_sources.lines().empty())
      continue;
    exchange_values(search.experiments, search.code, search.edited_sources, suspect);
  }
  return restored;
}

}  // namespace fpmatrix::explain
