#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "driver/experiment/observation.hpp"
#include "driver/subject/backend/backend.hpp"

namespace fpmatrix::experiment {

/// Each function's code in each product, with equal code held once.
class CodeStore {
 public:
  /// Reads the listings, unless it has. Threads may load different products at once.
  void load(const backend::LinkedFiles& product, const Strings& symbols);
  /// Null if no listing has the symbol.
  [[nodiscard]] std::shared_ptr<const Code> find(const fs::path& program,
                                                 const std::string& symbol) const;

 private:
  std::shared_ptr<const Code> intern(std::map<code::View, code::Instructions> views);

  std::mutex mutex_;
  std::map<fs::path, std::map<std::string, std::shared_ptr<const Code>>> by_program_;
  std::map<std::uint64_t, std::shared_ptr<const Code>> by_digest_;
};

}  // namespace fpmatrix::experiment
