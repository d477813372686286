#pragma once

// Pinning makes chosen source lines compute as build A does, inside a program that is otherwise
// built as B. Each floating-point expression on such a line becomes a call to a function that holds
// the same expression, in an object that A's compiler made with A's flags. See docs/pinning.md.
//
//   Pinner pinner(units, scratch / "pin");              // scans
//   objects = pinner.build_runtime(builder, a, b);      // once for each A
//   copy = pinner.write(scratch / "copy", lines);       // for each step of the search
//   ... compile copy.units as B; link them with `objects` and copy.link_flags ...
//   if it does not compile and pinner.give_up_on(log): write and build again
//
// "A" is only the side to imitate. Pinning works best towards the stricter side, so if pinning
// every line of B does not give A's output, exchange the two.

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "driver/build/builder.hpp"
#include "driver/toolchain/family.hpp"
#include "support/architecture.hpp"
#include "support/text.hpp"

namespace fpmatrix::pin {

/// The language that the compiler treats the file as. For example, g++ compiles x.c as C++.
using toolchain::Language;

/// One source file and how it is compiled.
struct Unit {
  fs::path source;  ///< As passed to the compiler: absolute, or relative to `folder`.
  Language language = Language::cxx;
  /// All of B's flags for it, with the user's -I, -D and -std. The scan picks what it needs.
  Strings flags;
  fs::path folder;  ///< The absolute path of the compiler's working directory.
};

struct Line {
  fs::path file;  ///< The user's file: absolute, with links resolved.
  int line = 0;
  bool operator==(const Line&) const = default;
  bool operator<(const Line& other) const {
    return file != other.file ? file < other.file : line < other.line;
  }
};
using Lines = std::set<Line>;
/// For each line, the id of a run-time switch. While it is on, the line computes as in B.
using LineSwitches = std::map<Line, std::size_t>;

enum class Kind {
  add,       ///< Also += and ++.
  subtract,  ///< Also -= and --.
  multiply,
  divide,
  negate,
  compare,     ///< Also a truth test.
  convert,     ///< Between floating types, or to or from an integer.
  classify,    ///< isnan, isinf, isfinite, signbit, ...
  maths_call,  ///< sqrt, exp, fmin, ...
  library,     ///< Arithmetic in the C++ library's headers: std::accumulate, a distribution, ...
  literal,     ///< A constant that a flag can change.
};

/// One floating-point operation. An operation in a macro is at the line that uses the macro.
struct Site {
  Line place;
  Kind kind = Kind::add;
  /// The type that it computes in, or a conversion's operand type. There is one for each template
  /// instantiation: "float", "long double", "_Complex double", "std::complex<float>", ...
  Strings types;
  std::string result;    ///< The type that a conversion converts to.
  std::string callee;    ///< A called function's unqualified name: "cbrt", "expf", "accumulate".
  std::string function;  ///< The enclosing function, unqualified; empty at file scope.
  std::string macro;     ///< The user's macro that it came from, if any.
  bool host = true;
  bool device = false;  ///< Both are set in a __host__ __device__ function.

  [[nodiscard]] bool is_complex() const {
    return !types.empty() && has_text(lower_case(types.front()), "complex");
  }
};

/// How one side compiles and links.
struct PinnedBuild {
  /// For each language of the units: the compiler, then its flags. No sources, no -c, no -o.
  std::map<Language, Strings> compile;
  /// The linking compiler, then its flags. They determine whether subnormals are flushed.
  Strings link;
  std::string tool_identity;
  Architecture architecture = native_architecture;
  bool flushes_in_main = false;
};

/// A scratch copy of the program. Line numbers, __FILE__ and debug info are the original's.
struct SourceCopy {
  /// One for each of the scanned units, in order. `source` is absolute, and the same on every write
  /// to one folder. `flags` is what to ADD, right after the compiler and BEFORE all other flags.
  std::vector<Unit> units;
  Strings link_flags;  ///< Flags to add when linking.
};

/// By file, the text that takes the place of each of its lines, with the line breaks.
using EditedLines = std::map<fs::path, Strings>;

struct Statement;

/// An edit that a user could keep. It is only a candidate until a source copy with the edit gives
/// A's output.
struct Patch {
  std::string summary;  ///< For example, "round the product before it is added".
  std::string diff;  ///< Unified, for `patch -p1`, with paths relative to `base` where they can be.
  std::map<fs::path, std::string> files;  ///< The whole new text of each changed file.
  EditedLines lines;
};

/// Returns why lines cannot be pinned, such as a missing libclang. It is empty if they can.
std::string unavailable_reason();

class Pinner {
 public:
  /// Scans the units and the user's headers that they include. `folder` is a scratch folder for
  /// this Pinner alone. Code that libclang cannot parse has no sites. Throws Error if the scan
  /// cannot run at all.
  Pinner(std::vector<Unit> units, const fs::path& folder, int jobs = 2);
  ~Pinner();

  /// Makes literals, and single operations on them, pinnable too.
  void pin_literals();

  /// Returns the operations that can be pinned, sorted by file, line and column.
  [[nodiscard]] std::vector<Site> sites() const;
  /// Returns every line that can be pinned.
  [[nodiscard]] Lines lines() const;
  /// Returns a sentence for each source that could not be fully parsed, and for each line that does
  /// not compile when it is pinned. Show them when no line is confirmed.
  [[nodiscard]] Strings notes() const;

  /// Builds the objects that compute as `a` does and can be linked into a program built as `b`.
  /// They work for any set of pinned lines. With `switches`, they work only for those lines, and
  /// need kernels/runners/switches.c. Call this before write(), because it drops pins that do not
  /// compile. Runs builder.build(). Throws Error if the objects cannot be built.
  std::vector<fs::path> build_runtime(build::Builder& builder, const PinnedBuild& a,
                                      const PinnedBuild& b, const LineSwitches& switches = {});

  /// Writes the program with these lines pinned. A file whose text is the same as on the last write
  /// to `folder` is not touched. Several folders can be in use at once, from several threads.
  [[nodiscard]] SourceCopy write(const fs::path& folder, const Lines& pinned) const;
  /// Stops pinning the expressions that the compiler's log blames. Call it after a pinned source
  /// copy fails to build. Returns false if nothing changed, so that a retry would not help.
  bool give_up_on(const std::string& log);

  /// Returns patches of these lines that may undo the mechanism, the narrowest first. `mechanism`
  /// is an id in variants/mechanisms.json, and `family` is that of B's compiler.
  [[nodiscard]] std::vector<Patch> patches(const Lines& lines, const std::string& mechanism,
                                           const toolchain::Family& family,
                                           const fs::path& base) const;
  /// Returns the statements that the edits below can change, in order.
  [[nodiscard]] std::vector<Statement> statements() const;
  /// Computes each statement's unsequenced operands one at a time, from the left or from the right.
  [[nodiscard]] Patch with_operands_in_order(const std::vector<Statement>& statements,
                                             bool is_reversed, const fs::path& base) const;
  /// Makes the compiler forget what it knows of memory before each statement.
  [[nodiscard]] Patch with_memory_barriers(const std::vector<Statement>& statements) const;
  /// Makes the signed integer arithmetic on these lines wrap around.
  [[nodiscard]] Patch with_wrapping_integers(const Lines& lines) const;
  /// Writes the program with the patch applied and nothing pinned. It needs no runtime.
  [[nodiscard]] SourceCopy write(const fs::path& folder, const Patch& patch) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fpmatrix::pin
