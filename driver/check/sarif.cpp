#include "driver/check/sarif.hpp"

#include <fmt/format.h>

#include <cctype>

#include "driver/check/input_scanner.hpp"
#include "driver/check/wording.hpp"
#include "driver/plan/catalog.hpp"
#include "support/json.hpp"
#include "support/stored_digest.hpp"

namespace fpmatrix::check {
namespace {

const std::string moved_rule = "results-moved";
const std::string edit_rule = "source-edit";

std::string uri_of(const fs::path& path) {
  std::string uri;
  for (const unsigned char c : path.string()) {
    const bool plain = std::isalnum(c) != 0 || has_text("/-._~", std::string(1, c));
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

/// Escapes brackets and braces, which mark links and placeholders in a SARIF message.
Json sarif_message(std::string text) {
  for (const auto& [mark, plain] :
       {std::pair("[", "\\["), {"]", "\\]"}, {"{", "{{"}, {"}", "}}"}}) {
    text = replace_all(text, mark, plain);
  }
  return {{"text", text}};
}

std::string rule_summary(const std::string& id) {
  if (id == moved_rule) return "results are not the baseline's";
  if (id == edit_rule) return "an edit of the source moves results";
  const auto& known = plan::catalog().mechanisms;
  return known.contains(id) ? known.at(id).summary : "the code shows no known mechanism";
}

std::string verified_fix_sentence(const explain::Fix& fix) {
  Strings steps;
  if (!fix.flags.empty()) steps.push_back("add " + shell_join(fix.flags));
  if (!fix.drop.empty()) steps.push_back("remove " + shell_join(fix.drop));
  if (!fix.link_flags.empty()) steps.push_back("link with " + shell_join(fix.link_flags));
  return steps.empty() ? "" : fmt::format(" Verified fix: {}.", join(steps, " and "));
}

class SarifLog {
 public:
  explicit SarifLog(const Report& report) : report_(report) {
    for (const CheckOutcome& outcome : report.outcomes) {
      if (outcome.moved()) add_outcome(outcome);
    }
  }

  [[nodiscard]] Json json() const {
    Json rules = Json::array();
    for (const std::string& id : rules_) {
      const Json summary = {{"text", rule_summary(id)}};
      rules.push_back({{"id", id},
                       {"shortDescription", summary},
                       {"fullDescription", summary},
                       {"help", {{"text", "If the move is meant, run fpmatrix check --record."}}}});
    }
    Json invocation = {{"executionSuccessful", report_.trouble.empty()}};
    if (!report_.trouble.empty()) {
      invocation["toolExecutionNotifications"].push_back(
          {{"level", "error"}, {"message", sarif_message(report_.trouble)}});
    }
    const Json driver = {{"name", "fpmatrix"}, {"version", FPMATRIX_VERSION}, {"rules", rules}};
    const Json run = {{"tool", {{"driver", driver}}},
                      {"invocations", Json::array({invocation})},
                      {"results", results_}};
    return {{"$schema",
             "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
             "sarif-schema-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs", Json::array({run})}};
  }

 private:
  void add_outcome(const CheckOutcome& outcome) {
    const std::string moved = fmt::format("With {}, {}; the first is {}.", outcome.title,
                                          headline(outcome), outcome.moves.first.front().text());
    bool placed = false;
    for (const explain::BlamedLine& edit : outcome.edits) {
      const std::string text =
          edit.confirmed ? "Confirmed: undoing the edits marked so brings the baseline back. "
                         : "Suspected: this line has changed since the baseline. ";
      placed |= add_result(edit_rule, edit, text + moved, outcome);
    }
    for (const explain::Cause& cause :
         outcome.explanation ? outcome.explanation->causes : std::vector<explain::Cause>()) {
      for (explain::BlamedLine line : cause.lines) {
        line.confirmed &= cause.confirmed;
        placed |= add_result(
            cause.mechanism, line,
            fmt::format(
                "{}: {}{}. {}{}", line.confirmed ? "Confirmed" : "Suspected",
                rule_summary(cause.mechanism), cause.in_b ? "" : ", in the recorded build", moved,
                verified_fix_sentence(outcome.explanation->fix.value_or(explain::WholeFix()))),
            outcome);
      }
    }
    if (placed) return;
    std::string text = moved;
    for (const InputChange& change : outcome.changes) text += " The " + change_text(change) + ".";
    add_result(moved_rule, {report_.baseline, 1, "", true}, text, outcome);
  }

  /// Adds a result for the line, and returns whether its level is "error". Skips a generated file,
  /// which is not in the checkout.
  bool add_result(const std::string& rule, const explain::BlamedLine& line, const std::string& text,
                  const CheckOutcome& outcome) {
    if (!fs::exists(line.file)) return false;
    if (!contains(rules_, rule)) rules_.push_back(rule);
    const std::string uri =
        uri_of(fs::absolute(line.file).lexically_normal().lexically_relative(top_));
    // The fingerprint uses the line's text, not its number, so an alert survives edits above it.
    StoredDigest identity;
    identity.add(Strings{rule, uri, outcome.title, std::string(trim(line.text))});
    const Json place = {{"artifactLocation", {{"uri", uri}, {"uriBaseId", "%SRCROOT%"}}},
                        {"region", {{"startLine", line.line}}}};
    results_.push_back(
        {{"ruleId", rule},
         {"level", line.confirmed ? "error" : "warning"},
         {"message", sarif_message(text)},
         {"locations", Json::array({Json{{"physicalLocation", place}}})},
         {"partialFingerprints",
          {{"fpmatrix/v1", fmt::format("{}:{}", identity.hex(), ++seen_[identity.hex()])}}}});
    return line.confirmed;
  }

  const Report& report_;
  fs::path top_ = checkout_top();
  Strings rules_;
  Json results_ = Json::array();
  std::map<std::string, int> seen_;
};

}  // namespace

std::string sarif_text(const Report& report) {
  return dump_json(SarifLog(report).json(), 2) + "\n";
}

}  // namespace fpmatrix::check
