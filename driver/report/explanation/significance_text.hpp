#pragma once

#include "driver/attribute/program/explanation.hpp"

namespace fpmatrix::explain {

/// A heading with labelled items below it.
struct Paragraph {
  std::string title;
  std::string text;
  std::vector<std::pair<std::string, std::string>> items;
};

std::string rule_sentence(const Significance& significance);
std::string nearer_sentence(const Nearer& nearer);

/// The answer must have a significance. A brief paragraph is for a screen that is nearly full.
Paragraph significance_paragraph(const Explanation& answer, bool is_brief);
Paragraph trace_paragraph(const Divergence& trace);

}  // namespace fpmatrix::explain
