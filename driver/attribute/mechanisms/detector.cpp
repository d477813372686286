#include "driver/attribute/mechanisms/detector.hpp"

namespace fpmatrix::attribute {
namespace {

std::map<std::string, Evidence (*)(const Pair&)>& detectors() {
  static std::map<std::string, Evidence (*)(const Pair&)> registered;
  return registered;
}

}  // namespace

Detector::Detector(const char* mechanism, Evidence (*find)(const Pair&)) {
  detectors()[mechanism] = find;
}

bool has_detector(const std::string& mechanism) {
  return detectors().contains(mechanism);
}

Evidence detect(const std::string& mechanism, const Pair& pair) {
  return has_detector(mechanism) ? detectors().at(mechanism)(pair) : Evidence();
}

}  // namespace fpmatrix::attribute
