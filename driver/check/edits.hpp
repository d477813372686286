#pragma once

#include <optional>
#include <vector>

#include "driver/attribute/program/explanation.hpp"
#include "driver/check/fingerprint.hpp"
#include "driver/check/input_scanner.hpp"

namespace fpmatrix::check {

/// The lines of code that are not as the fingerprints have them, as suspects.
std::vector<explain::BlamedLine> changed_lines(const Facts& recorded, const InputScanner& scanner);

/// The hunk's lines in today's text. Where lines were only removed, the one that follows.
std::vector<explain::BlamedLine> lines_of(const TextHunk& hunk, const std::string& file,
                                          const std::vector<std::string_view>& lines);

/// The text that had this fingerprint, if one of the file's recent commits holds it.
std::optional<std::string> text_from_git(const fs::path& file, const std::string& recorded);

}  // namespace fpmatrix::check
