#include "driver/intervene/assembly/function_switches.hpp"

#include <fmt/format.h>

#include <utility>

#include "driver/intervene/assembly/switch_table.hpp"
#include "driver/intervene/assembly/symbols.hpp"

namespace fpmatrix::assembly {
namespace {

/// Appends a suffix to a symbol, inside the quotes that clang puts around some symbols.
std::string with_suffix(std::string_view symbol, const std::string& suffix) {
  const bool is_quoted = code::take_suffix(symbol, "\"");
  return fmt::format("{}{}{}", symbol, suffix, is_quoted ? "\"" : "");
}

/// With -fno-semantic-interposition, clang refers to an exported symbol by a second, local label.
/// Returns that symbol, or else the name itself.
std::string_view without_local_label(std::string_view name) {
  std::string_view symbol = name;
  return code::take_prefix(symbol, ".L") && code::take_suffix(symbol, "$local") ? symbol : name;
}

class FunctionMixer {
 public:
  FunctionMixer(std::string_view off, std::string_view on, std::size_t unit)
      : off_(parse_assembly(off)),
        on_(parse_assembly(on)),
        off_symbols_(off_),
        on_symbols_(on_),
        shared_(shared_symbols(off_symbols_, on_symbols_)),
        unit_(unit) {
    for (const auto& [on_name, off_name] : shared_) {
      if (!off_symbols_.exported.contains(off_name)) aliased_.insert(off_name);
      const auto variable = on_symbols_.variables.find(on_name);
      if (variable != on_symbols_.variables.end()) {
        alignments_[off_name] = variable->second.alignment;
      }
    }
    for (const Statement& statement : on_.statements) {
      const std::string_view symbol = without_local_label(statement.label);
      if (symbol != statement.label && shared_.contains(symbol)) aliased_.insert(symbol);
    }
  }

  template <class IdOf>
  [[nodiscard]] std::string off_text(const IdOf& id_of) const {
    std::string text;
    std::string jump;
    for (const Statement& statement : off_.statements) {
      if (without_local_label(statement.label) == statement.label) text += std::exchange(jump, "");
      text += aligned_for_both(statement) + '\n';
      if (!has_two_bodies(statement.label)) continue;
      const std::optional<std::size_t> id = id_of(std::string(statement.label));
      if (!id) continue;
      const std::string slot = fmt::format(".Lfpm{}", *id);
      const std::string off = slot + "_off";
      jump = switch_jump(slot, *id, {off, body_name(statement.label), off}) + off + ":\n";
    }
    for (const std::string_view name : aliased_) {
      text += exporting(alias_name(name)) + fmt::format("\t.set {}, {}\n", alias_name(name), name);
    }
    return text;
  }

  /// Returns the assembly of `on`. Each shared definition is renamed, so that its uses link to the
  /// definition in `off`.
  [[nodiscard]] std::string on_text() const {
    std::string text;
    bool in_start_up_list = false;
    for (const Statement& statement : on_.statements) {
      if (const std::string_view section = section_started_by(statement); !section.empty()) {
        in_start_up_list = code::starts_with_any(
            section, {".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"});
      }
      if (shared_.contains(statement.label)) {
        text += exporting(body_name(statement.label)) + body_name(statement.label) + ":\n";
      } else if (statement.mnemonic == ".section") {
        text += in_own_group(statement) + '\n';
      } else if (!(in_start_up_list && statement.mnemonic == ".quad") &&
                 !is_dropped_declaration(statement)) {
        text += with_aliases(statement) + '\n';
      }
    }
    return text;
  }

 private:
  [[nodiscard]] std::string alias_name(std::string_view name) const {
    return with_suffix(name, fmt::format(".fpm{}", unit_));
  }
  [[nodiscard]] std::string body_name(std::string_view name) const {
    return with_suffix(alias_name(name), ".on");
  }
  static std::string exporting(const std::string& name) {
    return fmt::format("\t.globl {0}\n\t.hidden {0}\n", name);
  }
  [[nodiscard]] bool has_two_bodies(std::string_view name) const {
    return shared_.contains(name) && on_symbols_.functions.contains(name) &&
           !on_symbols_.aliases.contains(name);
  }

  /// Returns the statement, with any variable that it defines aligned for both compilations. A
  /// vectoriser raises the alignment of a variable and then relies on it.
  [[nodiscard]] std::string aligned_for_both(const Statement& statement) const {
    const bool is_common = code::is_one_of(statement.mnemonic, {".comm", ".largecomm"});
    const auto needed = alignments_.find(is_common ? first_operand(statement) : statement.label);
    if (needed == alignments_.end()) return std::string(statement.text);
    const Variable& variable = off_symbols_.variables.at(needed->first);
    const std::int64_t alignment = std::max(variable.alignment, needed->second);
    if (!is_common) return fmt::format("\t.balign {}\n{}", alignment, statement.text);
    return fmt::format("\t{} {},{},{}", statement.mnemonic, needed->first, variable.size,
                       alignment);
  }

  /// Returns whether to drop a directive that declares a symbol of `on`. An inline function that
  /// only `on` has becomes private, or the linker might choose it for the other sources too.
  [[nodiscard]] bool is_dropped_declaration(const Statement& statement) const {
    const std::string_view name = first_operand(statement);
    if (!shared_.contains(name)) {
      return statement.mnemonic == ".weak" && on_symbols_.functions.contains(name);
    }
    return code::is_one_of(statement.mnemonic,
                           {".globl", ".global", ".weak", ".local", ".hidden", ".protected",
                            ".comm", ".largecomm", ".type", ".size", ".set", ".addrsig_sym"});
  }

  /// Returns a .section directive with its COMDAT group renamed, so that the linker does not
  /// discard this copy of an inline function as a duplicate. A variable that only `on` has keeps
  /// its group, because it must still be merged with its duplicates.
  [[nodiscard]] std::string in_own_group(const Statement& section) const {
    const code::Words operands = code::split_operands(section.operands);
    const auto comdat = std::find(operands.begin(), operands.end(), "comdat");
    std::string text(section.text);
    if (comdat == operands.end()) return text;
    const std::string_view group = comdat[-1];
    if (on_symbols_.variables.contains(group) && !shared_.contains(group)) return text;
    return text.replace(group.data() - section.text.data(), group.size(),
                        with_suffix(alias_name(group), ".group"));
  }

  [[nodiscard]] std::string with_aliases(const Statement& statement) const {
    std::string text(statement.text);
    const code::Words names = symbols_named_by(statement);
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      const auto pair = shared_.find(without_local_label(*name));
      if (pair == shared_.end()) continue;
      if (pair->first == *name && off_symbols_.exported.contains(pair->second)) continue;
      // Newer versions of clang also declare the type and the size of a local label.
      if (code::is_one_of(statement.mnemonic, {".type", ".size"})) continue;
      text.replace(name->data() - statement.text.data(), name->size(), alias_name(pair->second));
    }
    return text;
  }

  AssemblyFile off_;
  AssemblyFile on_;
  Symbols off_symbols_;
  Symbols on_symbols_;
  /// Maps each name in `on` to its name in `off`.
  std::map<std::string_view, std::string_view> shared_;
  std::size_t unit_;
  Names aliased_;  ///< The symbols of `off` that `on` reaches through a hidden alias.
  /// The alignment that `on` expects of each variable.
  std::map<std::string_view, std::int64_t> alignments_;
};

}  // namespace

std::map<std::string, DefinedFunction> functions_in(std::string_view assembly) {
  const AssemblyFile file = parse_assembly(assembly);
  std::map<std::string, DefinedFunction> functions;
  for (const Statement& statement : file.statements) {
    if (statement.mnemonic != ".loc" || statement.line == 0 || statement.function.empty() ||
        !is_whole_function(statement.function)) {
      continue;
    }
    const code::SourceLine place = file.source_of(statement);
    functions.try_emplace(std::string(statement.function), DefinedFunction{place})
        .first->second.lines.insert(place);
  }
  return functions;
}

MixedAssembly with_function_switches(
    std::string_view off, std::string_view on, std::size_t unit,
    const std::function<std::optional<std::size_t>(const std::string& symbol)>& id_of) {
  const FunctionMixer mixer(off, on, unit);
  return {mixer.off_text(id_of), mixer.on_text()};
}

}  // namespace fpmatrix::assembly
