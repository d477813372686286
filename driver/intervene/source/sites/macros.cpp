#include "driver/intervene/source/sites/macros.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>

namespace fpmatrix::sites {
namespace {

struct MacroToken {
  std::string text;
  bool spaced = false;           ///< White space precedes it.
  unsigned line = 0;             ///< 0 if it comes from a macro's body.
  std::set<std::string> within;  ///< The macros whose expansion it is part of.
};
using MacroTokens = std::vector<MacroToken>;

struct Macro {
  bool function_like = false;
  bool variadic = false;
  Strings parameters;
  MacroTokens body;
};

/// Thrown for a macro use that only the real preprocessor can expand.
struct NotExpandable {};

MacroTokens tokens_of(CXTranslationUnit unit, CXCursor cursor) {
  CXToken* raw = nullptr;
  unsigned count = 0;
  clang_tokenize(unit, clang_getCursorExtent(cursor), &raw, &count);
  MacroTokens tokens;
  unsigned previous_end = 0;
  for (unsigned index = 0; index < count; ++index) {
    if (clang_getTokenKind(raw[index]) == CXToken_Comment) continue;
    MacroToken token{replace_all(take(clang_getTokenSpelling(unit, raw[index])), "\\\r\n", "")};
    token.text = replace_all(token.text, "\\\n", "");
    const CXSourceRange extent = clang_getTokenExtent(unit, raw[index]);
    unsigned begin = 0;
    clang_getFileLocation(clang_getRangeStart(extent), nullptr, &token.line, nullptr, &begin);
    token.spaced = begin != previous_end;
    clang_getFileLocation(clang_getRangeEnd(extent), nullptr, nullptr, nullptr, &previous_end);
    tokens.push_back(token);
  }
  clang_disposeTokens(unit, raw, count);
  return tokens;
}

Macro parse_macro(const MacroTokens& tokens) {
  Macro macro{.function_like = tokens.size() > 1 && tokens[1].text == "(" && !tokens[1].spaced};
  auto at = tokens.begin() + 1;
  if (macro.function_like) {
    for (++at; at != tokens.end() && at->text != ")"; ++at) {
      if (at->text == "...") {
        macro.variadic = true;
        if (at[-1].text == "(" || at[-1].text == ",") macro.parameters.emplace_back("__VA_ARGS__");
      } else if (at->text != ",") {
        macro.parameters.push_back(at->text);
      }
    }
    if (at != tokens.end()) ++at;
  }
  macro.body.assign(at, tokens.end());
  for (MacroToken& token : macro.body) token.line = 0;
  return macro;
}

MacroToken stringified(const MacroTokens& tokens) {
  std::string text;
  for (const MacroToken& token : tokens)
    text += (token.spaced && !text.empty() ? " " : "") + token.text;
  return {'"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"'};
}

class Expander {
 public:
  std::map<std::string, Macro> macros;

  [[nodiscard]] MacroTokens expand(const MacroTokens& tokens) const {
    std::deque<MacroToken> input(tokens.begin(), tokens.end());
    MacroTokens output;
    while (!input.empty()) {
      MacroToken token = input.front();
      input.pop_front();
      const auto found = macros.find(token.text);
      const bool called = !input.empty() && input.front().text == "(";
      if (found == macros.end() || (found->second.function_like && !called)) {
        output.push_back(token);
        continue;
      }
      // If a macro's own name were left in the text, the compiler would expand it again.
      if (!token.within.insert(token.text).second) throw NotExpandable{};
      MacroTokens replacement = substitute(found->second, take_arguments(found->second, input));
      for (MacroToken& each : replacement)
        each.within.insert(token.within.begin(), token.within.end());
      if (!replacement.empty()) replacement[0].spaced = token.spaced;
      input.insert(input.begin(), replacement.begin(), replacement.end());
    }
    return output;
  }

 private:
  using Arguments = std::map<std::string, MacroTokens>;

  static Arguments take_arguments(const Macro& macro, std::deque<MacroToken>& input) {
    Arguments arguments;
    if (!macro.function_like) return arguments;
    for (const std::string& name : macro.parameters) arguments[name];
    input.pop_front();
    std::size_t index = 0;
    for (int depth = 0; !input.empty();) {
      const MacroToken token = input.front();
      input.pop_front();
      if (token.text == "(") ++depth;
      if (token.text == ")" && depth-- == 0) return arguments;
      if (index >= macro.parameters.size()) break;
      const bool last = macro.variadic && index + 1 == macro.parameters.size();
      if (token.text == "," && depth == 0 && !last) {
        ++index;
      } else {
        arguments[macro.parameters[index]].push_back(token);
      }
    }
    throw NotExpandable{};
  }

  [[nodiscard]] MacroTokens substitute(const Macro& macro, const Arguments& arguments) const {
    const auto raw = [&](const MacroToken& token) {
      return arguments.contains(token.text) ? arguments.at(token.text) : MacroTokens{token};
    };
    MacroTokens output;
    bool left_is_empty = false;
    for (auto at = macro.body.begin(); at != macro.body.end(); ++at) {
      const bool last = at + 1 == macro.body.end();
      MacroTokens next;
      if (at->text == "#" && !last) {
        next = {stringified(raw(*++at))};
      } else if (at->text == "##" && !last) {
        next = raw(*++at);
        if (!left_is_empty && !output.empty()) paste(output, next);
        append(output, next);
        left_is_empty = left_is_empty && next.empty();
        continue;
      } else {
        const bool pasted = !last && at[1].text == "##";
        next = pasted || !arguments.contains(at->text) ? raw(*at) : expand(raw(*at));
      }
      left_is_empty = next.empty();
      if (!next.empty()) next[0].spaced = at->spaced;
      append(output, next);
    }
    return output;
  }

  static void paste(MacroTokens& left, MacroTokens& right) {
    if (left.back().text == ",") {  // GNU's `, ## __VA_ARGS__`.
      if (right.empty()) left.pop_back();
    } else if (!right.empty()) {
      left.back().text += right.front().text;
      right.erase(right.begin());
    }
  }
};

bool would_merge(char left, char right) {
  const auto separates = [](char each) {
    return has_text("()[]{},; \n", std::string_view(&each, 1));
  };
  const auto is_word = [](char each) {
    return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
  };
  const bool exponent =
      has_text("eEpP", std::string_view(&left, 1)) && (right == '+' || right == '-');
  return !separates(left) && !separates(right) && (is_word(left) == is_word(right) || exponent);
}

/// Returns the tokens as text. Tokens from the arguments stay on their lines as far as their order
/// allows.
std::string text_of(const MacroTokens& tokens, unsigned first_line, unsigned last_line) {
  std::string text = " ";
  unsigned line = first_line;
  for (const MacroToken& token : tokens) {
    for (const char* name : {"__LINE__", "__COUNTER__", "__FILE__"}) {
      if (token.text != name && has_text(token.text, name)) throw NotExpandable{};
    }
    if (token.text == "__VA_OPT__" || token.text == "#") throw NotExpandable{};
    for (; line < token.line; ++line) text += '\n';
    if ((token.spaced && text.size() > 1) || would_merge(text.back(), token.text[0])) text += ' ';
    text += token.text;
  }
  return text.substr(1) + std::string(last_line - line, '\n');
}

std::optional<std::string> expanded_text(const Expander& expander, const MacroTokens& use,
                                         const SyntaxNode& place) {
  try {
    const MacroTokens tokens = expander.expand(use);
    if (tokens.size() < 2) return std::nullopt;  // A single token hides no arithmetic.
    std::string text = text_of(tokens, use.front().line, use.back().line);
    const std::string_view source = place.file->text;
    if (place.span.begin > 0 && would_merge(source[place.span.begin - 1], text[0]))
      text.insert(0, " ");
    if (place.span.end < source.size() && would_merge(text.back(), source[place.span.end]))
      text += ' ';
    return text;
  } catch (const NotExpandable&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<pin::Expansion> expand_macros(
    CXTranslationUnit unit, const std::vector<CXCursor>& directives,
    const std::map<std::string, std::vector<Span>>& arithmetic, Files& files) {
  Expander expander;
  std::vector<pin::Expansion> expansions;
  for (const CXCursor directive : directives) {
    const std::string name = name_of(directive);
    if (directive.kind == CXCursor_MacroDefinition) {
      expander.macros[name] = parse_macro(tokens_of(unit, directive));
      continue;
    }
    const SyntaxNode use = files.locate(directive);
    if (use.file == nullptr || !expander.macros.contains(name)) continue;
    const auto spans = arithmetic.find(use.file->path);
    const auto overlaps = [&](Span span) { return span.overlaps(use.span); };
    if (spans == arithmetic.end() ||
        std::none_of(spans->second.begin(), spans->second.end(), overlaps))
      continue;
    const bool nested = !expansions.empty() && expansions.back().file == use.file->path &&
                        expansions.back().span != use.span &&
                        expansions.back().span.holds(use.span);
    if (nested) continue;
    if (const auto text = expanded_text(expander, tokens_of(unit, directive), use)) {
      expansions.push_back({use.file->path, use.span, name, *text});
    }
  }
  return expansions;
}

}  // namespace fpmatrix::sites
