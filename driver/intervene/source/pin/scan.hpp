#pragma once

// The request that the driver sends to the libclang helper (driver/intervene/source/sites), and the
// helper's reply.

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "driver/intervene/source/pin/pin.hpp"

namespace fpmatrix::pin {

/// Byte offsets into a file.
struct Span {
  unsigned begin = 0;
  unsigned end = 0;

  auto operator<=>(const Span&) const = default;
  [[nodiscard]] bool holds(Span other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  [[nodiscard]] std::string_view of(std::string_view text) const {
    return text.substr(begin, end - begin);
  }
};

struct ScannedOperation {
  Kind kind = Kind::add;
  std::string name;  ///< The operator or the callee.
  std::string type;
  std::string result;
  Span span;
  std::vector<Span> operands;
};

/// An expression as a function of its leaves, which are named p0, p1, ...
struct Signature {
  Strings parameters;
  std::string result;
  std::string constants;  ///< Declarations of the variables whose values a compiler can know.
  std::string body;
  bool operator==(const Signature&) const = default;
};

enum class Form {
  value,
  update,         ///< Stores into its first leaf: x += e, ++x.
  post_update,    ///< x++.
  copied_update,  ///< The first leaf has no address, so its text is written twice.
  library,        ///< One call into the C++ library. The pin has the callee's parameters.
};

/// The function that an expression is in.
struct Scope {
  std::string function;
  /// `outermost` is an offset in `outermost_file`, and `begin` and `body` are offsets in
  /// `body_file`. If the expression's file is included inside a function, it is neither of these.
  std::string outermost_file;
  std::string body_file;
  unsigned outermost = 0;  ///< Where the enclosing declaration at namespace scope begins.
  unsigned begin = 0;      ///< Where the function's declaration begins, after any `template <>`.
  unsigned body = 0;       ///< Where its body begins. It is the same for all instantiations.
  int visit = 0;           ///< Tells the instantiations apart.
  bool in_function = false;
  bool in_template = false;
  bool is_constexpr = false;
  bool host = true;
  bool device = false;
};

/// The connected floating-point operations of one line. Its leaves are the operands that stay in
/// the user's code.
struct Expression {
  std::string file;
  int line = 0;
  Span span;
  std::vector<Span> leaves;
  Form form = Form::value;
  Signature signature;
  std::vector<ScannedOperation> operations;
  Scope scope;
  bool ordered = false;  ///< Its leaves have side effects, and must be evaluated left to right.
  /// The operation written for any type. It is set on the single operations that are the fallback
  /// in templates, and is used by the instantiations that are not floating-point.
  std::string generic;
};

/// A statement, or the head of an `if`, that more statements can be put before.
struct Statement {
  std::string file;
  int line = 0;
  Span span;
  bool takes_braces = false;  ///< If true, it is put in braces together with them.
  bool dereferences = false;  ///< Whether it accesses memory through a pointer or an index.
  /// The most operands with side effects in one of its calls or operators, if their order is open.
  int side_effects = 0;
  /// The text to put in place of `span`, with those operands computed in order.
  std::string left_to_right;
  std::string right_to_left;
};

/// A sum, difference or product of signed integers, or the negation of one.
struct IntegerOperation {
  std::string file;
  int line = 0;
  Span span;
  Span operand;  ///< One that can be converted to an unsigned type, which the other then follows.
  std::string type;
};

/// A use of one of the user's macros, and its expansion. The text has as many lines as the use.
struct Expansion {
  std::string file;
  Span span;
  std::string macro;
  std::string text;
};

struct ScanRequest {
  std::string source;
  Language language = Language::cxx;
  Strings flags;
  std::map<std::string, std::string> texts;  ///< Contents to use in place of these files.
};

/// The result of scanning one unit. Files are named by their real paths.
struct Scan {
  std::map<std::string, std::string> names;  ///< The user's files, and what __FILE__ is in each.
  Strings forced;                            ///< The files that -include brings in.
  Strings standard_headers;                  ///< The C++ headers that the user's files include.
  std::vector<Expression> expressions;
  std::vector<Statement> statements;
  std::vector<IntegerOperation> integer_operations;
  std::vector<Expansion> expansions;
  /// How often each function body was visited, by file and Scope::body.
  std::map<std::string, std::map<unsigned, int>> visits;
  Strings errors;
};

// The encoding is MessagePack, because source text need not be UTF-8.
std::string encode(const ScanRequest& request);
std::string encode(const Scan& scan);
ScanRequest decode_request(const std::string& bytes);
Scan decode_scan(const std::string& bytes);

}  // namespace fpmatrix::pin
