#pragma once

// What the driver asks of the libclang helper (driver/sites), and what it answers.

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
  library,        ///< One call into the C++ library, whose parameters it takes over.
};

/// The function that an expression is in.
struct Scope {
  std::string function;
  /// The files that `outermost`, and `begin` and `body`, are in. A file that is included inside a
  /// function holds neither.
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

/// The floating-point operations of one line that feed one another. Its leaves are the operands
/// that stay where they are.
struct Expression {
  std::string file;
  int line = 0;
  Span span;
  std::vector<Span> leaves;
  Form form = Form::value;
  Signature signature;
  std::vector<ScannedOperation> operations;
  Scope scope;
  bool ordered = false;  ///< Its leaves have side effects, which must go from left to right.
  /// Set on the single operations that templates offer as a second choice: the operation for any
  /// type, which serves the instantiations where it is not floating-point.
  std::string generic;
};

/// A use of one of the user's macros, and what it stands for. The text has as many lines as the
/// use.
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
  std::map<std::string, std::string> texts;  ///< To read in place of these files.
};

/// Files are named by their real paths.
struct Scan {
  std::map<std::string, std::string> names;  ///< The user's files, and what __FILE__ is in each.
  Strings forced;                            ///< Those that come in through -include.
  Strings standard_headers;                  ///< The C++ headers that the user's files include.
  std::vector<Expression> expressions;
  std::vector<Expansion> expansions;
  /// By file and Scope::body: how often it was visited.
  std::map<std::string, std::map<unsigned, int>> visits;
  Strings errors;
};

// MessagePack, since source text need not be UTF-8.
std::string encode(const ScanRequest& request);
std::string encode(const Scan& scan);
ScanRequest decode_request(const std::string& bytes);
Scan decode_scan(const std::string& bytes);

}  // namespace fpmatrix::pin
