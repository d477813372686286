#pragma once

#include "driver/experiment/runs/binary_listing.hpp"
#include "driver/experiment/runs/loaded_code.hpp"

namespace fpmatrix::experiment {

/// A linked binary in which each FMA can be replaced, as the binary is loaded, by a jump to code
/// that rounds the product first.
class UnfusedBinary {
 public:
  /// Throws Error if that code cannot be assembled.
  UnfusedBinary(const ProgramBuilds& builds, LoadedFile binary);

  [[nodiscard]] const LoadedFile& binary() const { return binary_; }
  [[nodiscard]] const std::vector<PlacedInstruction>& fused() const { return fused_; }
  /// Adds the patches that replace these of fused().
  void unfuse(const Subset& instructions, LoaderChanges& changes) const;

 private:
  LoadedFile binary_;
  std::vector<PlacedInstruction> fused_;
  std::string code_;
};

}  // namespace fpmatrix::experiment
