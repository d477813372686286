#include "driver/intervene/assembly/statements.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <set>

#include "driver/code/x86/x86.hpp"

namespace fpmatrix::assembly {
namespace {

/// Returns the double-quoted strings in the operands, with their escapes decoded.
Strings quoted_texts(std::string_view operands) {
  Strings texts;
  bool inside = false;
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const char c = operands[at];
    if (c == '"') {
      inside = !inside;
      if (inside) texts.emplace_back();
    } else if (inside && c == '\\' && std::isdigit(operands[at + 1]) != 0) {
      texts.back() += static_cast<char>(code::leading_number(operands.substr(at + 1, 3), 8));
      at += 3;
    } else if (inside) {
      texts.back() += c == '\\' ? operands[++at] : c;
    }
  }
  return texts;
}

std::string_view before_comment(std::string_view text) {
  bool inside = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] == '#' || text.substr(at, 2) == "//") && !inside) return text.substr(0, at);
    if (text[at] == '"') inside = !inside;
    if (text[at] == '\\' && inside) ++at;
  }
  return text;
}

Statement parse_statement(std::string_view text) {
  Statement statement{.text = text};
  std::string_view rest = trim(before_comment(text));
  std::string_view word = code::take_word(rest);
  (code::take_suffix(word, ":") ? statement.label : statement.mnemonic) = word;
  if (statement.label.empty()) statement.operands = trim(rest);
  return statement;
}

/// Strips a demangled C++ name of its return type, its qualifiers and everything in brackets, which
/// includes parameters and template arguments.
std::string without_types(std::string name) {
  name = replace_all(name, "(anonymous namespace)::", "");
  std::string bare;
  std::string symbol;  // The symbol of an operator function.
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::string_view word = std::string_view(bare).substr(bare.find_last_of(": ") + 1);
    if (depth == 0 && word == "operator" && std::isalnum(name[at]) == 0 && name[at] != '_') {
      symbol = name.substr(at, name.find_first_of("( ", at + 1) - at);
      break;
    }
    depth += contains(std::string_view("<({["), name[at]) ? 1 : 0;
    if (depth == 0) bare += name[at];
    depth -= contains(std::string_view(">)}]"), name[at]) ? 1 : 0;
  }
  bare = replace_all(replace_all(bare, " const::", "::"), "::::", "::");
  code::Words words = split(bare, ' ');
  while (words.size() > 1 && code::is_one_of(words.back(), {"const", "volatile", "&", "&&"})) {
    words.pop_back();
  }
  return std::string(words.back()) + symbol;
}

}  // namespace

code::Instruction Statement::classified() const {
  code::Instruction read{.text = std::string(mnemonic) + " " + std::string(operands),
                         .mnemonic = std::string(mnemonic)};
  code::classify_x86(read);
  return read;
}

std::string_view callee_of(const Statement& instruction) {
  if (!code::starts_with_any(instruction.mnemonic, {"call", "jmp"})) return {};
  std::string_view callee = instruction.operands;
  code::take_prefix(callee, "*");
  return callee.substr(0, callee.find('@'));
}

code::SourceLine AssemblyFile::source_of(const Statement& statement) const {
  const auto file = files.find(statement.file);
  return {file == files.end() ? "" : file->second, statement.line};
}

std::set<std::string_view> AssemblyFile::jump_targets() const {
  std::set<std::string_view> targets;
  for (const Statement& statement : statements) {
    if (statement.mnemonic.starts_with('j')) targets.insert(statement.operands);
    if (!statement.label.empty() && statement.label == statement.function)
      targets.insert(statement.label);
  }
  return targets;
}

AssemblyFile parse_assembly(std::string_view text) {
  AssemblyFile assembly;
  std::set<std::string_view> functions;
  Statement context;
  for (const std::string_view line : split_lines(text)) {
    Statement statement = parse_statement(line);
    std::string_view operands = statement.operands;
    if (trim(line) == "#APP" || trim(line) == "#NO_APP") {
      context.is_inline_assembly = trim(line) == "#APP";
    } else if (statement.mnemonic == ".type" && operands.ends_with("function")) {
      functions.insert(code::take_until(operands, ','));
    } else if (functions.contains(statement.label) && !has_text(statement.label, ".cold")) {
      context.function = statement.label;
    } else if (statement.mnemonic == ".loc") {
      context.file = static_cast<int>(code::leading_number(code::take_word(operands)));
      context.line = static_cast<int>(code::leading_number(code::take_word(operands)));
      context.column = static_cast<int>(code::leading_number(code::take_word(operands)));
    } else if (statement.mnemonic == ".file" && !operands.starts_with('"')) {
      // A folder may precede the file name.
      const Strings parts = quoted_texts(operands);
      const bool has_folder = parts.size() > 1 && !parts[1].starts_with('/');
      assembly.files[static_cast<int>(code::leading_number(operands))] =
          has_folder ? parts[0] + "/" + parts[1] : parts.back();
    }
    statement.function = context.function;
    statement.file = context.file;
    statement.line = context.line;
    statement.column = context.column;
    statement.is_inline_assembly = context.is_inline_assembly;
    assembly.statements.push_back(statement);
  }
  return assembly;
}

std::string function_name(std::string_view symbol, bool is_fortran) {
  if (code::take_prefix(symbol, "\"")) code::take_suffix(symbol, "\"");
  // A clone or an OpenMP region has a suffix, as in f.constprop.0.
  std::string name(symbol.substr(0, symbol.find('.', 1)));
  if (is_fortran) {
    if (name == "MAIN__" || name == "_QQmain") return "main";
    // flang writes the kind of each part of a name in upper case, as in _QMsolverPstep.
    if (name.starts_with("_Q")) return name.substr(name.find_last_of("PQ") + 1);
    if (const std::size_t at = name.find("_MOD_"); at != std::string::npos) {
      return name.substr(at + 5);
    }
    return name.ends_with('_') ? name.substr(0, name.size() - 1) : name;
  }
  if (!name.starts_with("_Z")) return name;
  char* demangled = abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr);
  if (demangled != nullptr) name = without_types(demangled);
  std::free(demangled);
  return name;
}

}  // namespace fpmatrix::assembly
