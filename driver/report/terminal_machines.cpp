#include "driver/report/terminal_machines.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace fpmatrix::report {
namespace {

std::string side_text(const Json& side) {
  if (side.is_null()) return "not run";
  if (side.contains("status")) return side["status"];
  Strings facts = {fmt::format("result {:.8}", side["result"].get<std::string>())};
  if (side.contains("line")) facts.push_back(dump_json(side["line"]));
  if (side.contains("max_ulp")) {
    facts.push_back(fmt::format("up to {:.4g} ULP from exact", side["max_ulp"].get<double>()));
  }
  if (side["is_baseline"] == true) facts.emplace_back("as its baseline");
  if (!side["mechanisms"].empty()) {
    facts.push_back("off its baseline by " + join(side["mechanisms"], " and "));
  }
  return join(facts, ", ");
}

std::string difference_text(const Json& difference) {
  const Strings variants = difference["variants"];
  std::string text =
      fmt::format("  {} {}, {}{}\n", difference["kernel"].get<std::string>(),
                  difference["precision"].get<std::string>(), variants.front(),
                  variants.size() > 1 ? fmt::format(" and {} more", variants.size() - 1) : "");
  int number = 0;
  for (const Json& side : difference["sides"]) {
    text += fmt::format("    {}: {}\n", ++number, side_text(side));
  }
  return text;
}

}  // namespace

std::string terminal_machines(const Json& machines, const Painter& paint) {
  constexpr std::size_t most_shown = 8;
  std::string text = paint(TextColour::bold, "Machines") + "\n";
  for (std::size_t k = 0; k < machines["list"].size(); ++k) {
    text += fmt::format("  {}: {}\n", k + 1, machines["list"][k]["name"].get<std::string>());
    for (const auto& part : machines["unlike"].items()) {
      text += fmt::format("     {}: {}\n", part.key(), part.value()[k].get<std::string>());
    }
  }
  const std::size_t compared = machines["variants_compared"];
  const std::size_t differing = machines["variants_that_differ"];
  const std::string answer =
      compared == 0 ? "No variant ran on more than one machine, so nothing was compared."
                    : fmt::format("Results differ between machines in {} of {} in common.",
                                  differing, counted(compared, "variant"));
  text += "\n" + paint(TextColour::bold, answer) + "\n";
  const Json& differences = machines["differences"];
  for (std::size_t k = 0; k < std::min(differences.size(), most_shown); ++k) {
    text += difference_text(differences[k]);
  }
  if (differences.size() > most_shown) {
    text += fmt::format("  and {} more\n", differences.size() - most_shown);
  }
  return text;
}

}  // namespace fpmatrix::report
