#pragma once

// Recognises calls that compute with floating-point numbers, and describes how to repeat them in
// the pin runtime.

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "driver/intervene/source/sites/syntax.hpp"

namespace fpmatrix::sites {

struct MathsCall {
  pin::Kind kind = pin::Kind::maths_call;
  std::string name;      ///< As the user wrote it: "sqrt".
  std::string function;  ///< What it resolves to: "sqrtf".
  /// For an overloaded function, the type that its arguments are converted to.
  std::string common_type;
};

/// Recognises a call to the maths library on plain numbers. Its arguments are children 1, 2, ...
std::optional<MathsCall> as_maths_call(const SyntaxNode& call);

struct LibraryCall {
  pin::Kind kind = pin::Kind::library;
  std::string name;
  std::string type;
  std::vector<const SyntaxNode*> arguments;  ///< A method's object comes first.
  pin::Signature signature;
};

/// Finds the calls whose arithmetic is in the C++ library's headers, and is so compiled with the
/// user's flags.
class LibraryCalls {
 public:
  explicit LibraryCalls(Files& files) : files_(files) {}
  /// Returns the library call, or nothing if the node is not one. It also returns nothing if the
  /// call involves a user-defined type, which no other source could name.
  std::optional<LibraryCall> recognise(const SyntaxNode& call);

 private:
  bool function_computes(CXCursor function);
  bool computes(const SyntaxNode& node);

  Files& files_;
  std::unordered_map<const void*, bool> known_;
};

}  // namespace fpmatrix::sites
