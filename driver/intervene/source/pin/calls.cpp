#include <fmt/format.h>

#include <algorithm>

#include "driver/intervene/source/pin/generate.hpp"

namespace fpmatrix::pin {
namespace {

class CallWriter {
 public:
  CallWriter(std::string_view text, const Pins& pins) : text_(text), pins_(pins) {}

  std::string write(Span span) {
    std::string out;
    unsigned at = span.begin;
    while (next_ < pins_.size() && span.holds(pins_[next_]->expression.span)) {
      const Pin& pin = *pins_[next_++];
      if (pin.expression.span.begin < at) continue;
      out += Span{at, pin.expression.span.begin}.of(text_);
      out += call(pin);
      at = pin.expression.span.end;
    }
    return out += Span{at, span.end}.of(text_);
  }

 private:
  [[nodiscard]] std::string line_breaks(Span span) const {
    const std::string_view skipped = span.of(text_);
    return std::string(static_cast<std::size_t>(std::count(skipped.begin(), skipped.end(), '\n')),
                       '\n');
  }

  std::string call(const Pin& pin) {
    const Expression& expression = pin.expression;
    const bool stores = expression.form == Form::update || expression.form == Form::post_update;
    std::string declarations;
    Strings arguments;
    unsigned at = expression.span.begin;
    for (const Span leaf : expression.leaves) {
      const bool target = stores && arguments.empty();
      std::string text = write(leaf);
      if (!text.starts_with('{')) text = fmt::format("{}({})", target ? "FPM_TARGET" : "", text);
      text.insert(0, line_breaks({at, leaf.begin}));
      at = leaf.end;
      if (expression.ordered) {
        const std::string name = fmt::format("fpm_{}_p{}", pin.id, arguments.size());
        declarations +=
            fmt::format("{} {} = {}; ", target ? "FPM_AUTO_TARGET" : "FPM_AUTO", name, text);
        text = name;
      }
      arguments.push_back(text);
    }
    std::string out = fmt::format(" fpm_{}({})", pin.id, join(arguments, ", "));
    if (expression.form == Form::copied_update) {
      out = fmt::format("({} ={})",
                        replace_all(std::string(expression.leaves[0].of(text_)), "\n", " "), out);
    }
    if (expression.ordered) out = fmt::format(" __extension__({{ {}{}; }})", declarations, out);
    return out + line_breaks({at, expression.span.end});
  }

  std::string_view text_;
  const Pins& pins_;
  std::size_t next_ = 0;
};

}  // namespace

std::string with_calls(std::string_view text, const Pins& pins) {
  return CallWriter(text, pins).write({0, static_cast<unsigned>(text.size())});
}

}  // namespace fpmatrix::pin
