#pragma once

#include <string>
#include <vector>

#include "driver/intervene/assembly/x86_forms.hpp"

namespace fpmatrix::assembly {

/// Each switched instruction gets a local symbol, made of this prefix and its switch's id.
inline const std::string site_symbol = "fpm_site_";

/// An x86 instruction that belongs to the mechanism being switched.
struct AssemblySite {
  code::SourceLine source;  ///< The innermost line, which may be in a library's header.
  std::string function;     ///< The symbol of the function that holds it.
  std::string mnemonic;
};

struct SwitchedAssembly {
  std::string text;
  std::vector<AssemblySite> sites;       ///< In the order of their switches' ids.
  std::vector<AssemblySite> unswitched;  ///< The instructions that could not be switched.
};

/// Gives each instruction of the mechanism a switch, with ids from `first_id` up. Inline assembly
/// is the same in every build, and is left alone.
SwitchedAssembly with_instruction_switches(std::string_view assembly, SwitchKind mechanism,
                                           std::size_t first_id);

}  // namespace fpmatrix::assembly
