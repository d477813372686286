#include "support/json.hpp"

#include "support/error.hpp"

namespace fpmatrix {

Json read_json(const fs::path& path) {
  try {
    return Json::parse(read_file(path), nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error("{}: not valid JSON: {}", path.string(), message.substr(message.find("] ") + 2));
  }
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fpmatrix
