#include "driver/intervene/assembly/symbols.hpp"

#include "support/error.hpp"

namespace fpmatrix::assembly {
namespace {

using SymbolPairs = std::map<std::string_view, std::string_view>;

bool is_symbol_character(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '$' || c >= 0x80;
}

/// Returns "count" for "count.3", or an empty string if the name has no number.
std::string_view numbered_stem(std::string_view name) {
  const std::size_t dot = name.find_last_not_of("0123456789");
  const bool is_numbered = dot < name.size() - 1 && name[dot] == '.';
  return is_numbered ? name.substr(0, dot) : std::string_view();
}

/// Returns the function-local static variables, which gcc numbers, grouped by name and in order.
/// The numbers keep their order between compilations, but not their values.
std::map<std::string_view, code::Words> numbered_variables(const Symbols& symbols) {
  std::map<std::string_view, code::Words> by_stem;
  if (symbols.is_llvm_dialect) return by_stem;
  for (const auto& [name, variable] : symbols.variables) {
    if (!numbered_stem(name).empty()) by_stem[numbered_stem(name)].push_back(name);
  }
  for (auto& [stem, names] : by_stem) {
    std::stable_sort(names.begin(), names.end(),
                     [](auto one, auto other) { return one.size() < other.size(); });
  }
  return by_stem;
}

/// Pairs the numbered variables of two compilations in order. If one compilation lacks some
/// variables of a name, the rest are matched by the functions that use them.
void pair_numbered_variables(const Symbols& off, const Symbols& on, SymbolPairs& pairs) {
  auto in_off = numbered_variables(off);
  for (const auto& [stem, names] : numbered_variables(on)) {
    code::Words& candidates = in_off[stem];
    const bool is_in_order = candidates.size() == names.size();
    for (std::size_t k = 0; k < names.size(); ++k) {
      const Variable& variable = on.variables.at(names[k]);
      const auto users_in_common = [&](std::string_view candidate) {
        const Variable& other = off.variables.at(candidate);
        return std::count_if(other.users.begin(), other.users.end(), [&](std::string_view user) {
          return other.size == variable.size && variable.users.contains(user);
        });
      };
      if (is_in_order) {
        if (off.variables.at(candidates[k]).size == variable.size) pairs[names[k]] = candidates[k];
        continue;
      }
      const auto best = std::max_element(candidates.begin(), candidates.end(), [&](auto a, auto b) {
        return users_in_common(a) < users_in_common(b);
      });
      if (best == candidates.end() || users_in_common(*best) == 0) continue;
      pairs[names[k]] = *best;
      candidates.erase(best);
    }
  }
}

/// Throws Error if clang split a private variable into numbered parts in `one` but not in `other`.
void require_same_parts(const Symbols& one, const Symbols& other) {
  for (const auto& [name, variable] : one.variables) {
    const std::string_view stem = numbered_stem(name);
    if (one.is_llvm_dialect && !other.variables.contains(name) && other.variables.contains(stem) &&
        !one.variables.contains(stem)) {
      throw Error("only one of the builds splits the variable {}", function_name(stem, false));
    }
  }
}

bool is_initialiser(std::string_view function) {
  return code::starts_with_any(function, {"_GLOBAL__sub_I", "__cxx_global_var_init",
                                          "_Z41__static_initialization_and_destruction"});
}

}  // namespace

std::string_view first_operand(const Statement& statement) {
  return trim(statement.operands.substr(0, statement.operands.find(',')));
}

std::string_view section_started_by(const Statement& statement) {
  if (statement.mnemonic == ".section") return first_operand(statement);
  return code::is_one_of(statement.mnemonic, {".text", ".data", ".bss"}) ? statement.mnemonic : "";
}

code::Words symbols_named_by(const Statement& statement) {
  code::Words names;
  if (code::is_one_of(statement.mnemonic, {".string", ".ascii", ".asciz", ".file", ".ident", ".loc",
                                           ".section", ".pushsection"})) {
    return names;
  }
  for (std::string_view rest = statement.operands; !rest.empty();) {
    const char first = rest[0];
    const bool starts_name = is_symbol_character(first) && first != '$';
    std::size_t length = 1;
    if (first == '"' || first == '{') {
      length += std::min(rest.find(first == '{' ? '}' : '"', 1), rest.size() - 1);
    } else if (starts_name || first == '%' || first == '@') {
      // A register starts with % and a relocation with @.
      while (length < rest.size() && is_symbol_character(rest[length])) ++length;
    }
    if (starts_name || first == '"') names.push_back(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return names;
}

bool is_whole_function(std::string_view symbol) {
  const Strings suffixes{".cold", ".part", ".isra", ".constprop", ".specialized"};
  return std::none_of(suffixes.begin(), suffixes.end(),
                      [&](const std::string& suffix) { return has_text(symbol, suffix); });
}

Symbols::Symbols(const AssemblyFile& file) {
  Names objects;
  Names locals;
  bool writable = false;
  std::int64_t alignment = 1;
  for (const Statement& statement : file.statements) {
    const std::string_view directive = statement.mnemonic;
    const std::string_view name = first_operand(statement);
    const std::string_view label = statement.label;
    if (const std::string_view section = section_started_by(statement); !section.empty()) {
      writable = !code::starts_with_any(section, {".text", ".rodata", ".lrodata", ".data.rel.ro"});
    } else if (name.starts_with(".L")) {
      continue;
    } else if (directive == ".type") {
      (statement.operands.ends_with("function") ? functions : objects).insert(name);
    } else if (directive == ".globl" || directive == ".global" || directive == ".weak") {
      exported.insert(name);
    } else if (directive == ".set") {
      aliases.insert(name);
    } else if (directive == ".local") {
      locals.insert(name);
    } else if (directive == ".addrsig_sym") {
      address_significant.insert(name);
    } else if (directive == ".ident") {
      is_llvm_dialect = has_text(statement.operands, "clang");
    } else if (directive == ".align" || directive == ".p2align") {
      const std::int64_t number = code::leading_number(name);
      alignment = directive == ".align" ? number : std::int64_t{1} << number;
    } else if (directive == ".comm" || directive == ".largecomm") {
      const code::Words operands = code::split_operands(statement.operands);
      variables[name] = {operands.at(1), code::leading_number(operands.back())};
      if (!locals.contains(name)) exported.insert(name);
    } else if (!label.empty()) {
      const bool is_variable = exported.contains(label) ? !functions.contains(label)
                                                        : writable && objects.contains(label);
      if (is_variable) variables[label].alignment = alignment;
      alignment = 1;
    }
  }
  for (const Statement& statement : file.statements) {
    if (!statement.is_instruction() && statement.mnemonic != ".size") continue;
    for (const std::string_view name : symbols_named_by(statement)) {
      const auto variable = variables.find(name);
      if (variable == variables.end()) continue;
      if (statement.is_instruction()) {
        variable->second.users.insert(statement.function);
      } else {
        variable->second.size = code::split_operands(statement.operands).back();
      }
    }
  }
}

SymbolPairs shared_symbols(const Symbols& off, const Symbols& on) {
  SymbolPairs pairs;
  for (const std::string_view name : on.functions) {
    const bool is_called_alike =
        on.exported.contains(name) ||
        on.address_significant.contains(name) == off.address_significant.contains(name);
    if (off.functions.contains(name) && is_whole_function(name) && is_called_alike) {
      pairs[name] = name;
    }
  }
  for (const std::string_view name : on.aliases) {
    if (off.aliases.contains(name) &&
        (on.exported.contains(name) || name.ends_with(".localalias"))) {
      pairs[name] = name;
    }
  }
  pair_numbered_variables(off, on, pairs);
  require_same_parts(off, on);
  require_same_parts(on, off);
  for (const auto& [name, variable] : on.variables) {
    if (!on.is_llvm_dialect && !numbered_stem(name).empty()) continue;
    const auto other = off.variables.find(name);
    if (other != off.variables.end()) {
      // clang may keep only a flag for a private variable that takes one of two values.
      if (other->second.size != variable.size && !on.exported.contains(name)) {
        throw Error("the builds store the variable {} differently", function_name(name, false));
      }
      pairs[name] = name;
    } else if (!on.exported.contains(name) &&
               std::any_of(variable.users.begin(), variable.users.end(), is_initialiser) &&
               !std::all_of(variable.users.begin(), variable.users.end(), is_initialiser)) {
      // The initialisers of `on` never run.
      throw Error("only one of the builds sets the variable {} when the program starts",
                  function_name(name, false));
    }
  }
  return pairs;
}

}  // namespace fpmatrix::assembly
