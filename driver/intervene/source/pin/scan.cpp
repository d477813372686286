#include "driver/intervene/source/pin/scan.hpp"

#include <nlohmann/json.hpp>

namespace fpmatrix::pin {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScannedOperation, kind, name, type, result, span, operands)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, parameters, result, constants, body)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scope, function, outermost_file, body_file, outermost, begin,
                                   body, visit, in_function, in_template, is_constexpr, host,
                                   device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expression, file, line, span, leaves, form, signature,
                                   operations, scope, ordered, generic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Statement, file, line, span, takes_braces, dereferences,
                                   side_effects, left_to_right, right_to_left)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IntegerOperation, file, line, span, operand, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Expansion, file, span, macro, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScanRequest, source, language, flags, texts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scan, names, forced, standard_headers, expressions, statements,
                                   integer_operations, expansions, visits, errors)

namespace {

std::string packed(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_msgpack(json, bytes);
  return bytes;
}

}  // namespace

std::string encode(const ScanRequest& request) {
  return packed(request);
}
std::string encode(const Scan& scan) {
  return packed(scan);
}

ScanRequest decode_request(const std::string& bytes) {
  return nlohmann::json::from_msgpack(bytes).get<ScanRequest>();
}

Scan decode_scan(const std::string& bytes) {
  return nlohmann::json::from_msgpack(bytes).get<Scan>();
}

}  // namespace fpmatrix::pin
