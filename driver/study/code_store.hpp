#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "driver/attribute/experiment.hpp"
#include "driver/backend/backend.hpp"

namespace fpmatrix::study {

/// Each function's code in each product, with equal code held once.
class CodeStore {
 public:
  /// Reads the listings, unless it has. Threads may load different products at once.
  void load(const backend::Product& product, const Strings& symbols);
  /// Null if no listing has the symbol.
  [[nodiscard]] std::shared_ptr<const attribute::Code> find(const fs::path& program,
                                                            const std::string& symbol) const;

 private:
  std::shared_ptr<const attribute::Code> intern(std::map<code::View, code::Instructions> views);

  std::mutex mutex_;
  std::map<fs::path, std::map<std::string, std::shared_ptr<const attribute::Code>>> by_program_;
  std::map<std::uint64_t, std::shared_ptr<const attribute::Code>> by_digest_;
};

}  // namespace fpmatrix::study
