#include "driver/check/junit.hpp"

#include <fmt/format.h>

#include "driver/check/wording.hpp"

namespace fpmatrix::check {
namespace {

/// Escapes text for XML. Most control characters, U+FFFE and U+FFFF become "?", because XML cannot
/// contain them even as character references.
std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char c : storable(text)) {
    if (has_text("<>&\"", std::string_view(&c, 1))) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' ? '?' : c;
    }
  }
  return replace_all(replace_all(safe, "\uFFFE", "?"), "\uFFFF", "?");
}

std::string test_case(const Report& report, std::string_view name, std::string_view body) {
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n      {}\n    </testcase>\n",
                     xml_text(report.baseline), xml_text(name), body);
}

}  // namespace

std::string junit_text(const Report& report) {
  std::string cases;
  int failures = 0;
  for (const CheckOutcome& outcome : report.outcomes) {
    const std::string text = xml_text(outcome_text(outcome, {}));
    std::string message = headline(outcome);
    for (const InputChange& change : outcome.changes) message += "; " + change_text(change);
    failures += outcome.moved() ? 1 : 0;
    cases += test_case(report, outcome.title,
                       outcome.moved()
                           ? fmt::format(R"(<failure type="moved" message="{}">{}</failure>)",
                                         xml_text(message), text)
                           : fmt::format("<system-out>{}</system-out>", text));
  }
  const std::size_t errors = report.trouble.empty() ? 0 : 1;
  if (errors > 0) {
    cases += test_case(
        report, "fpmatrix check",
        fmt::format(R"(<error type="trouble" message="{}">{}</error>)",
                    xml_text(split(report.trouble, '\n').front()), xml_text(report.trouble)));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"fpmatrix\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"0\">\n"
      "{}  </testsuite>\n</testsuites>\n",
      report.outcomes.size() + errors, failures, errors, cases);
}

}  // namespace fpmatrix::check
