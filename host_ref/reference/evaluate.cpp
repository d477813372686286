#include "host_ref/reference/evaluate.hpp"

#include <algorithm>
#include <utility>

#include "host_ref/reference/ball.hpp"

namespace fpmatrix::host_ref {
namespace {

/// Rounds directly to the format, because going through a wider format would round twice.
ExactElement round_to_format(mpfr_srcptr value, const Format& format) {
  ExactElement element;
  if (mpfr_regular_p(value) == 0) {
    element.rounded = mpfr_get_d(value, MPFR_RNDN);
    element.ulp_exponent = static_cast<int>(format.ulp_exponent(format.min_exponent()));
    return element;
  }
  const long last_place = format.ulp_exponent(mpfr_get_exp(value) - 1);
  Ball scaled(mpfr_get_prec(value));
  Ball whole(66);
  mpfr_mul_2si(scaled.mid, value, -last_place, MPFR_RNDN);
  mpfr_rint(whole.mid, scaled.mid, MPFR_RNDN);
  element.rounded = format.round(std::scalbln(mpfr_get_ld(whole.mid, MPFR_RNDN), last_place));
  mpfr_sub(scaled.mid, scaled.mid, whole.mid, MPFR_RNDN);
  element.residual = mpfr_get_d(scaled.mid, MPFR_RNDN);
  element.ulp_exponent = static_cast<int>(last_place);
  return element;
}

ExactElement settle(const Ball& ball, const Format& format) {
  ExactElement element = round_to_format(ball.mid, format);
  element.error_bound = ball.error_bound.value();
  if (ball.radius.is_zero()) return element;
  // The radius must be small enough for the residual, too, to be accurate to six digits.
  if (ball.radius < Magnitude(1, element.ulp_exponent - 20)) {
    // The interval's ends can round differently only if the value is near a tie.
    if (std::abs(element.residual) < 0.5 - 0x1p-18) return element;
    Ball radius(64);
    Ball end(mpfr_get_prec(ball.mid));
    mpfr_set_d(radius.mid, ball.radius.fraction(), MPFR_RNDU);
    mpfr_mul_2si(radius.mid, radius.mid, ball.radius.exponent(), MPFR_RNDU);
    mpfr_sub(end.mid, ball.mid, radius.mid, MPFR_RNDD);
    const long double low = round_to_format(end.mid, format).rounded;
    mpfr_add(end.mid, ball.mid, radius.mid, MPFR_RNDU);
    if (low == round_to_format(end.mid, format).rounded) return element;
  }
  element.settled = 0;
  return element;
}

ItemReads distinct_reads(std::vector<int>& offsets) {
  ItemReads reads;
  int kept = 0;
  for (const int offset : offsets) {
    if (kept == std::ssize(reads.first)) break;
    if (std::count(reads.first.begin(), reads.first.begin() + kept, offset) == 0) {
      reads.first[kept++] = offset;
    }
  }
  std::sort(reads.first.begin(), reads.first.begin() + kept);
  std::sort(offsets.begin(), offsets.end());
  reads.count = static_cast<int>(std::unique(offsets.begin(), offsets.end()) - offsets.begin());
  return reads;
}

}  // namespace

ExactResult evaluate(const Problem& problem, ReferenceKernel::Run run, const Format& format,
                     const std::vector<long double>& inputs) {
  Evaluation& state = evaluation();
  state = {.format = format};
  std::vector<Exact> values;
  values.reserve(inputs.size());
  for (const long double input : inputs) {
    values.push_back(Exact::unrounded(input));
    values.back().ball().input_offset = static_cast<int>(values.size() - 1);
  }
  std::vector<const Exact*> arrays;
  const Exact* next = values.data();
  for (const Input& input : problem.inputs)
    arrays.push_back(std::exchange(next, next + input.count));
  std::size_t per_item = 0;
  for (const Output& output : problem.outputs)
    per_item += output.name != nullptr ? output.count : 0;

  ExactResult reference{.elements = std::vector<ExactElement>(problem.items * per_item)};
  std::vector<Exact> outputs(reference.elements.size());
  for (int item = 0; item < problem.items; ++item) {
    const std::size_t first = item * per_item;
    bool settled = false;
    for (long bits = 192; !settled && bits <= max_working_bits; bits *= 2) {
      state.working_bits = bits;
      state.undecided = false;
      state.reads.clear();
      std::fill_n(outputs.begin() + first, per_item, Exact());
      run(item, problem.n, arrays.data(), outputs.data());
      settled = true;
      for (std::size_t k = first; k < first + per_item; ++k) {
        ExactElement& element = reference.elements[k] = settle(outputs[k].ball(), format);
        if (state.undecided) element.settled = 0;
        settled = settled && element.settled != 0;
      }
      reference.working_bits = std::max(reference.working_bits, bits);
    }
    reference.reads.push_back(distinct_reads(state.reads));
  }
  reference.uses = state.uses;
  return reference;
}

}  // namespace fpmatrix::host_ref
