#include "support/error.hpp"

#include <filesystem>

namespace fpmatrix {

std::string message_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return "out of memory; allow more, lower -j, or use a smaller case";
  }
  if (const auto* of_file = dynamic_cast<const std::filesystem::filesystem_error*>(&error);
      of_file != nullptr && !of_file->path1().empty()) {
    const std::string second = of_file->path2();
    return fmt::format("{}{}: {}", of_file->path1().string(), second.empty() ? "" : " to " + second,
                       of_file->code().message());
  }
  return error.what();
}

}  // namespace fpmatrix
