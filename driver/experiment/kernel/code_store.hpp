#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "driver/experiment/observation.hpp"
#include "driver/subject/backend/backend.hpp"

namespace fpmatrix::experiment {

/// Stores the disassembled code of each function in each linked binary. Equal code is shared.
class CodeStore {
 public:
  /// Parses the binary's listings, once only. Threads may load different binaries at the same time.
  void load(const backend::LinkedFiles& product, const Strings& symbols);
  /// Returns the symbol's code, or null if no listing has it. The binary must have been loaded.
  [[nodiscard]] std::shared_ptr<const Code> find(const fs::path& program,
                                                 const std::string& symbol) const;

 private:
  std::shared_ptr<const Code> intern(std::map<code::View, code::Instructions> views);

  std::mutex mutex_;
  std::map<fs::path, std::map<std::string, std::shared_ptr<const Code>>> by_program_;
  std::map<std::uint64_t, std::shared_ptr<const Code>> by_digest_;
};

}  // namespace fpmatrix::experiment
