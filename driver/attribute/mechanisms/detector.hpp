#pragma once

#include "driver/attribute/mechanisms/pair.hpp"

namespace fpmatrix::attribute {

/// Registers the function that finds a mechanism's evidence. Each mechanism has a file in this
/// folder that defines one Detector, and an entry in variants/mechanisms.json under the same id.
struct Detector {
  Detector(const char* mechanism, Evidence (*find)(const Pair&));
};

bool has_detector(const std::string& mechanism);
/// Returns a sentence on what shows the mechanism in `pair.with` and not in `pair.without`.
Evidence detect(const std::string& mechanism, const Pair& pair);

}  // namespace fpmatrix::attribute
