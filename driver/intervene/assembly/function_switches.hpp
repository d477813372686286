#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "driver/intervene/assembly/statements.hpp"

namespace fpmatrix::assembly {

/// Two compilations of one source, which are assembled separately and linked together.
struct MixedAssembly {
  std::string off;  ///< It defines the source's data, and the entry of each function.
  std::string on;   ///< Its functions run only when their switches are on.
};

struct DefinedFunction {
  code::SourceLine start;
  std::set<code::SourceLine> lines;  ///< Every source line that it has code from.
};

/// Returns the functions that the assembly defines, by symbol. It leaves out clones, whose
/// parameters may differ between compilations.
std::map<std::string, DefinedFunction> functions_in(std::string_view assembly);

/// Adds a switch to each function that both compilations define and for which `id_of` returns an
/// id. The compilations share their variables. `unit` keeps this source's private names distinct
/// from other sources'. Neither compilation may rely on a callee's code, as gcc's -fipa-ra does.
/// Throws Error if the two store a variable so differently that they cannot share it.
MixedAssembly with_function_switches(
    std::string_view off, std::string_view on, std::size_t unit,
    const std::function<std::optional<std::size_t>(const std::string& symbol)>& id_of);

}  // namespace fpmatrix::assembly
