#include "driver/intervene/assembly/function_switches.hpp"

#include <fmt/format.h>

#include "driver/intervene/assembly/switch_table.hpp"

namespace fpmatrix::assembly {
namespace {

using Names = std::set<std::string_view>;

std::string_view first_operand(const Statement& statement) {
  return trim(statement.operands.substr(0, statement.operands.find(',')));
}

/// The named symbols that one file defines.
struct Symbols {
  Names functions;
  Names variables;  ///< Not constants, whose content may differ between compilations.
  Names exported;
  Names aliases;
};

Symbols symbols_of(const AssemblyFile& file) {
  Symbols symbols;
  Names objects;
  Names locals;
  bool writable = false;
  for (const Statement& statement : file.statements) {
    const std::string_view directive = statement.mnemonic;
    const std::string_view name = first_operand(statement);
    if (code::is_one_of(directive, {".text", ".data", ".bss", ".section"})) {
      const std::string_view section = directive == ".section" ? name : directive;
      writable = !code::starts_with_any(section, {".text", ".rodata", ".data.rel.ro"});
    } else if (directive == ".type" && !name.starts_with(".L")) {
      (statement.operands.ends_with("function") ? symbols.functions : objects).insert(name);
    } else if (directive == ".globl" || directive == ".weak") {
      symbols.exported.insert(name);
    } else if (directive == ".set") {
      symbols.aliases.insert(name);
    } else if (directive == ".local") {
      locals.insert(name);
    } else if (directive == ".comm" || directive == ".largecomm") {
      symbols.variables.insert(name);
      if (!locals.contains(name)) symbols.exported.insert(name);
    } else if (objects.contains(statement.label) &&
               (writable || symbols.exported.contains(statement.label))) {
      symbols.variables.insert(statement.label);
    }
  }
  return symbols;
}

/// A clone may take other parameters in each compilation, and a cold part is no function at all.
bool is_whole_function(std::string_view symbol) {
  const Strings suffixes{".cold", ".part", ".isra", ".constprop", ".specialized"};
  return std::none_of(suffixes.begin(), suffixes.end(),
                      [&](const std::string& suffix) { return has_text(symbol, suffix); });
}

class FunctionMixer {
 public:
  FunctionMixer(std::string_view off, std::string_view on, std::size_t unit)
      : off_(parse_assembly(off)), on_(parse_assembly(on)), unit_(unit) {
    const Symbols ours = symbols_of(off_);
    const Symbols theirs = symbols_of(on_);
    for (const std::string_view name : ours.functions) {
      if (!theirs.functions.contains(name) || !is_whole_function(name)) continue;
      shared_.insert(name);
      if (!theirs.aliases.contains(name)) bodies_.insert(name);
    }
    for (const std::string_view name : ours.variables) {
      if (theirs.variables.contains(name)) shared_.insert(name);
    }
    for (const std::string_view name : ours.aliases) {
      if (theirs.aliases.contains(name) && ours.exported.contains(name)) shared_.insert(name);
    }
    for (const std::string_view name : shared_) {
      if (!ours.exported.contains(name)) private_.insert(name);
    }
  }

  template <class IdOf>
  [[nodiscard]] std::string off_text(const IdOf& id_of) const {
    std::string text;
    for (const Statement& statement : off_.statements) {
      (text += statement.text) += '\n';
      if (!bodies_.contains(statement.label)) continue;
      const std::optional<std::size_t> id = id_of(std::string(statement.label));
      if (!id) continue;
      const std::string slot = fmt::format(".Lfpm{}", *id);
      const std::string off = slot + "_off";
      text += switch_jump(slot, *id, {off, body_name(statement.label), off}) + off + ":\n";
    }
    for (const std::string_view name : private_) {
      text += exporting(alias_name(name)) + fmt::format("\t.set {}, {}\n", alias_name(name), name);
    }
    return text;
  }

  /// Each shared definition is renamed, so that its uses reach the other file's.
  [[nodiscard]] std::string on_text() const {
    std::string text;
    bool in_start_up_list = false;
    for (const Statement& statement : on_.statements) {
      const std::string_view directive = statement.mnemonic;
      const std::string_view name = first_operand(statement);
      if (code::is_one_of(directive, {".text", ".data", ".bss", ".section"})) {
        in_start_up_list = code::starts_with_any(name, {".init_array", ".fini_array", ".ctors"});
      }
      if (shared_.contains(statement.label)) {
        text += exporting(body_name(statement.label)) + body_name(statement.label) + ":\n";
      } else if (directive == ".section") {
        text += in_own_group(statement);
      } else if (!(in_start_up_list && directive == ".quad") && !declares_shared(statement)) {
        text += with_aliases(statement) + '\n';
      }
    }
    for (const std::string_view name : private_) text += "\t.hidden " + alias_name(name) + "\n";
    return text;
  }

 private:
  [[nodiscard]] std::string alias_name(std::string_view name) const {
    return fmt::format("{}.fpm{}", name, unit_);
  }
  [[nodiscard]] std::string body_name(std::string_view name) const {
    return alias_name(name) + ".on";
  }
  static std::string exporting(const std::string& name) {
    return fmt::format("\t.globl {0}\n\t.hidden {0}\n", name);
  }

  [[nodiscard]] bool declares_shared(const Statement& statement) const {
    return shared_.contains(first_operand(statement)) &&
           code::is_one_of(statement.mnemonic, {".globl", ".weak", ".local", ".comm", ".largecomm",
                                                ".type", ".size", ".set", ".addrsig_sym"});
  }

  /// The linker would discard this copy of an inline function as a duplicate.
  [[nodiscard]] std::string in_own_group(const Statement& section) const {
    std::string_view text = trim(section.text);
    if (!code::take_suffix(text, ",comdat")) return std::string(section.text) + '\n';
    return fmt::format("\t{}.fpm{}.group,comdat\n", text, unit_);
  }

  [[nodiscard]] std::string with_aliases(const Statement& statement) const {
    if (statement.mnemonic.empty() || has_text(statement.operands, "\"")) {
      return std::string(statement.text);
    }
    const auto in_name = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '%' || c == '@' || c >= 0x80;
    };
    std::string text = fmt::format("\t{} ", statement.mnemonic);
    for (std::string_view rest = statement.operands; !rest.empty();) {
      // A register starts with % and a relocation with @, so neither is taken for a symbol.
      std::size_t length = 1;
      while (in_name(rest[0]) && length < rest.size() && in_name(rest[length]) &&
             rest[length] != '@') {
        ++length;
      }
      const std::string_view word = rest.substr(0, length);
      text += private_.contains(word) ? alias_name(word) : std::string(word);
      rest.remove_prefix(length);
    }
    return text;
  }

  AssemblyFile off_;
  AssemblyFile on_;
  std::size_t unit_;
  Names shared_;   ///< Defined in both.
  Names bodies_;   ///< The shared functions that are no aliases.
  Names private_;  ///< The shared symbols that are local, and so need an alias.
};

}  // namespace

std::map<std::string, DefinedFunction> functions_in(std::string_view assembly) {
  const AssemblyFile file = parse_assembly(assembly);
  std::map<std::string, DefinedFunction> functions;
  for (const Statement& statement : file.statements) {
    if (statement.mnemonic != ".loc" || statement.function.empty() ||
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
