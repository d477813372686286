#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "driver/intervene/assembly/statements.hpp"

namespace fpmatrix::assembly {

/// Two compilations of one source, to be assembled apart and linked together.
struct MixedAssembly {
  std::string off;  ///< It defines the source's data, and the entry of each function.
  std::string on;   ///< Its functions run only when their switches are on.
};

struct DefinedFunction {
  code::SourceLine start;
  std::set<code::SourceLine> lines;  ///< All that it has code from.
};

/// By symbol. A clone, whose parameters may differ between compilations, is left out.
std::map<std::string, DefinedFunction> functions_in(std::string_view assembly);

/// Gives a switch to each function that both compilations define, and for which `id_of` has one.
/// The two share their variables. `unit` keeps the source's private names apart from others'.
/// Neither compilation may rely on what it knows of a callee's code, as gcc's -fipa-ra does.
/// Throws Error if the two store a variable so differently that they cannot share it.
MixedAssembly with_function_switches(
    std::string_view off, std::string_view on, std::size_t unit,
    const std::function<std::optional<std::size_t>(const std::string& symbol)>& id_of);

}  // namespace fpmatrix::assembly
