#pragma once

#include <string>
#include <vector>

#include "driver/intervene/assembly/x86_forms.hpp"

namespace fpmatrix::assembly {

/// A PTX instruction that belongs to the mechanism being switched.
struct PtxSite {
  std::vector<code::SourceLine> lines;  ///< The inline stack, innermost line first.
  std::string function;                 ///< The symbol of the kernel or function that holds it.
  std::string mnemonic;
  int ptx_line = 0;
  std::string strict;  ///< What replaces it when it is off. Empty if it cannot be switched.
};

/// A PTX module, in which each instruction of a mechanism can be replaced by its strict form.
class SwitchedPtx {
 public:
  /// `strict` is the same source compiled without the mechanism. An instruction that also occurs
  /// there is not a site, because the program or a maths function asks for it.
  SwitchedPtx(std::string loose, std::string_view strict, SwitchKind mechanism);

  [[nodiscard]] const std::vector<PtxSite>& sites() const { return sites_; }
  [[nodiscard]] const std::vector<PtxSite>& unswitched() const { return unswitched_; }
  /// Returns the module with only the chosen sites on. `on` has an element for each site.
  [[nodiscard]] std::string text(const std::vector<bool>& on) const;

 private:
  std::string loose_;
  std::vector<PtxSite> sites_;
  std::vector<PtxSite> unswitched_;
};

}  // namespace fpmatrix::assembly
