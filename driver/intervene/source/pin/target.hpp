#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "driver/intervene/source/pin/catalogue.hpp"
#include "driver/intervene/source/pin/draft.hpp"

namespace fpmatrix::pin {

/// One operation that a patch edits, with the basic edits that patch rules use.
struct PatchTarget {
  Draft& draft;
  const Pin& pin;
  const ScannedOperation& operation;

  [[nodiscard]] const Scope& scope() const { return pin.expression.scope; }
  [[nodiscard]] std::string_view text(Span span) const {
    return span.of(draft.text(pin.expression.file));
  }
  [[nodiscard]] bool is(std::initializer_list<Kind> kinds) const {
    return contains(kinds, operation.kind);
  }
  [[nodiscard]] bool is_real() const;
  [[nodiscard]] bool is_update() const;
  [[nodiscard]] bool is_device_only() const { return scope().device && !scope().host; }

  /// Returns a name for a helper function that is free in this file and in those that include it.
  [[nodiscard]] std::string helper(std::string name) const;
  [[nodiscard]] std::string qualifiers() const;
  void declare(const std::string& lines) const;
  void replace(Span span, const std::string& with) const;
  void wrap(Span span, const std::string& function) const;
  /// Rewrites `a op b` as `function(a, b)`, and `a op= b` as `a = function(a, b)`.
  void call_instead(const std::string& function) const;
  void rename_callee(const std::string& function) const;

  /// Passes a value through a volatile variable, which rounds it and hides it from the optimiser.
  void store(Span span) const;
  void store_result() const;
  void store_operands() const;

 private:
  [[nodiscard]] std::string storing_function() const;
};

}  // namespace fpmatrix::pin
