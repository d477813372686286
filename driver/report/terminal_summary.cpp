#include "driver/report/terminal_summary.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "driver/report/results/document.hpp"
#include "driver/report/terminal_recommendation.hpp"
#include "support/text.hpp"

namespace fpmatrix::report {
namespace {

std::string text_of(const Json& json) {
  return json.is_string() ? json.get<std::string>() : json.dump();
}

std::string flags_of(const Json& document, const Json& id) {
  for (const Json& variant : document["variants"]) {
    if (variant["id"] != id) continue;
    const Strings link = variant["link_flags"];
    return text_of(variant["toolchain"]) + " " + shell_join(variant["flags"]) +
           (link.empty() ? "" : " (linked with " + shell_join(link) + ")");
  }
  return text_of(id);
}

std::string variant_counts(const Json& summary) {
  std::size_t width = 5;
  for (const auto& backend : summary["variants"].items())
    width = std::max(width, backend.key().size());
  std::string text;
  for (const auto& backend : summary["variants"].items()) {
    Strings counts;
    for (const auto& status : backend.value().items()) {
      const std::string name = status.key() == "built" ? "built but not run" : status.key();
      counts.insert(name == "ran" ? counts.begin() : counts.end(),
                    text_of(status.value()) + " " + name);
    }
    text += fmt::format("  {:<{}} {}\n", backend.key(), width, join(counts, ", "));
  }
  return text;
}

std::string troubles(const Json& document, const Painter& paint) {
  constexpr std::size_t most_shown = 5;
  // The variants of one compiler that fail for one reason share a line.
  std::vector<std::pair<Json, int>> groups;
  for (const Json& variant : document["variants"]) {
    if (variant["role"] != "matrix" || !results::has_failed(variant) ||
        contains(document["summary"].value("failing", Json::array()), variant["id"]))
      continue;
    const auto alike = std::find_if(groups.begin(), groups.end(), [&](const auto& group) {
      return group.first["toolchain"] == variant["toolchain"] &&
             group.first.value("reason", "") == variant.value("reason", "");
    });
    if (alike == groups.end()) {
      groups.emplace_back(variant, 0);
    } else {
      ++alike->second;
    }
  }
  std::string text;
  int hidden = 0;
  for (std::size_t k = 0; const auto& [variant, others] : groups) {
    if (k++ >= most_shown) {
      hidden += 1 + others;
      continue;
    }
    text +=
        fmt::format("  {} {}{}: {}\n", paint(TextColour::red, text_of(variant["status"])),
                    text_of(variant["id"]), others == 0 ? "" : " and " + counted(others, "other"),
                    variant.value("reason", ""));
  }
  if (hidden > 0) text += fmt::format("  and {} more\n", hidden);
  return text;
}

std::string mechanism_table(const Json& summary, const Painter& paint) {
  if (summary["mechanisms"].empty()) return {};
  constexpr std::string_view row = "  {:<24}{:>8}{:>10}  {}\n";
  std::string text = "\n" + paint(TextColour::bold, fmt::format(row, "mechanism", "kernels",
                                                                "findings", "commonest cause"));
  for (const Json& entry : summary["mechanisms"]) {
    text += fmt::format(row, text_of(entry["mechanism"]), entry["kernels"].size(),
                        text_of(entry["findings"]),
                        entry["choices"].empty() ? "" : join(entry["choices"][0], " "));
  }
  return text;
}

std::string confirmed_lines(const Json& cause) {
  Strings places;
  for (const Json& line : cause["lines"]) {
    if (line["confirmed"]) places.push_back(text_of(line["file"]) + ":" + text_of(line["line"]));
  }
  if (places.empty()) return {};
  return "at " + places.front() +
         (places.size() == 1 ? "" : " and " + counted(places.size() - 1, "more line"));
}

/// Lists a program's mechanisms, each with the fewest flags that start it and its first line.
std::string program_mechanism_table(const Json& document, const Painter& paint) {
  const Json& mechanisms = document["summary"]["mechanisms"];
  if (mechanisms.empty()) return {};
  constexpr std::string_view row = "  {:<24}{:>8}  {}\n";
  std::string text =
      "\n" + paint(TextColour::bold, fmt::format(row, "mechanism", "findings", "started by"));
  for (const Json& entry : mechanisms) {
    std::string flags;
    std::string place;
    for (const Json& finding : document["findings"]) {
      if (!finding.contains("explanation")) continue;
      for (const Json& cause : finding["explanation"]["causes"]) {
        if (cause["mechanism"] != entry["mechanism"]) continue;
        const std::string own = shell_join(cause["flags"]);
        if (flags.empty() || (!own.empty() && own.size() < flags.size())) flags = own;
        if (place.empty()) place = confirmed_lines(cause);
      }
    }
    text +=
        fmt::format(row, text_of(entry["mechanism"]), text_of(entry["findings"]),
                    (flags.empty() ? "the compiler" : flags) + (place.empty() ? "" : ", ") + place);
  }
  return text;
}

std::string result_counts(const Json& summary, bool is_program, const Painter& paint) {
  const std::string results = counted(summary["distinct_results"], "distinct result");
  if (is_program) return paint(TextColour::bold, "The program gives " + results) + ".\n";
  return paint(TextColour::bold,
               fmt::format("Results differ in {} of {}", text_of(summary["cases_that_differ"]),
                           counted(summary["cases"], "case"))) +
         ": " + results + " in all.\n";
}

/// Lists the results of standard routines whose error is not explained by rounding in their
/// precision.
std::string verdicts(const Json& document, const Painter& paint) {
  constexpr int most_shown = 5;
  std::string text;
  int count = 0;
  for (const Json& instance : document["cases"]) {
    for (const Json& result : instance["results"]) {
      if (!result.contains("verdict") || result["verdict"]["kind"] == "rounding") continue;
      if (++count > most_shown) continue;
      const Json& verdict = result["verdict"];
      const std::string names = join(verdict["hypotheses"], " or ");
      const std::string kind = verdict.contains("significand_bits")
                                   ? text_of(verdict["significand_bits"]) + " bits"
                                   : "not rounding";
      text += fmt::format("  {} {}, {}: {}{}\n", text_of(instance["kernel"]),
                          text_of(instance["precision"]), text_of(result["variants"][0]), kind,
                          names.empty() ? "" : " (" + names + ")");
    }
  }
  if (count > most_shown) text += fmt::format("  and {} more\n", count - most_shown);
  return count == 0 ? "" : paint(TextColour::bold, "More than rounding") + "\n" + text + "\n";
}

std::string agreement(const Json& document) {
  const Json& summary = document["summary"];
  const Json& comparison = summary["cpu_gpu"];
  if (comparison.is_null()) {
    if (!summary["variants"].contains("cuda") || !document["machine"]["gpu"].is_null()) return {};
    return fmt::format("No GPU ({}): CUDA variants were built and read, but not run.\n",
                       text_of(document["machine"]["why_no_gpu"]));
  }
  const Json& best = comparison["best"];
  std::string text =
      fmt::format("CPU and GPU agree bit for bit in {} of {} cases with\n  {}\n  {}\n",
                  text_of(best["agree"]), text_of(best["of"]),
                  flags_of(document, comparison["host"]), flags_of(document, best["variant"]));
  std::map<std::string, std::set<std::string>> kernels;
  for (const Json& obstacle : comparison["obstacles"]) {
    const std::string names = join(obstacle["mechanisms"], " and ");
    kernels[names.empty() ? "unexplained" : names].insert(text_of(obstacle["kernel"]));
  }
  for (const auto& [mechanism, names] : kernels) {
    text += fmt::format("  No flag removes {} in {}.\n", mechanism,
                        join({names.begin(), names.end()}, ", "));
  }
  return text;
}

}  // namespace

std::string terminal_summary(const Json& document, const Painter& paint) {
  const Json& summary = document["summary"];
  const Json& findings = summary["findings"];
  std::string text = terminal_recommendation(document, paint) +
                     paint(TextColour::bold, "Variants") + "\n" + variant_counts(summary) +
                     troubles(document, paint);
  const bool is_program = document["study"].value("input", "") == "program";
  text += "\n" + result_counts(summary, is_program, paint);
  text += fmt::format("Findings: {} confirmed, {} suspected, {} unexplained.\n",
                      text_of(findings["confirmed"]), text_of(findings["suspected"]),
                      text_of(findings["unexplained"]));
  text += is_program ? program_mechanism_table(document, paint) : mechanism_table(summary, paint);
  text += "\n" + verdicts(document, paint);
  if (const Json& closest = summary["closest"]; !closest.is_null()) {
    text += fmt::format("Closest to exact in {} of those {} cases (the baseline in {}):\n  {}\n",
                        text_of(closest["cases"]), text_of(closest["of"]),
                        text_of(closest["baseline_cases"]), flags_of(document, closest["variant"]));
  }
  text += agreement(document);
  const Json& study = document["study"];
  for (const Json& left_out : study.value("not_tried", Json::array()))
    text += "Not tried: " + text_of(left_out) + ".\n";
  if (study.contains("pending")) {
    text += fmt::format("{} {}\n", paint(TextColour::yellow, "Not finished:"),
                        text_of(study["pending"]));
  }
  if (study.contains("shard")) {
    text += fmt::format("This is shard {} of {} alone. `fpmatrix report DIR...` merges them all.\n",
                        text_of(study["shard"]["index"]), text_of(study["shard"]["count"]));
  }
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

}  // namespace fpmatrix::report
