// Adapts a kernel's struct to the reference program, and says what is wrong with a bad one.
#pragma once

#include <fpmatrix/exact.hpp>
#include <utility>

namespace fpmatrix {

template <class Kernel>
constexpr std::size_t input_count() {
  std::size_t count = 0;
  while (count < max_arrays && Kernel::problem(1).inputs[count].name != nullptr) ++count;
  return count;
}

template <std::size_t>
using InputPointer = const Exact*;

template <class Kernel, std::size_t... k>
constexpr ReferenceKernel adapt(std::index_sequence<k...> /*inputs*/) {
  using Signature = void (*)(int, int, InputPointer<k>..., Exact*);
  if constexpr (requires { Signature{&Kernel::template run<Exact, ExactDouble>}; }) {
    return {Kernel::problem,
            [](int i, int n, const Exact* const* inputs, Exact* out) {
              Kernel::template run<Exact, Exact>(i, n, inputs[k]..., out);
            },
            [](int i, int n, const Exact* const* inputs, Exact* out) {
              Kernel::template run<Exact, ExactDouble>(i, n, inputs[k]..., out);
            }};
  } else {
    static_assert(
        requires { Signature{&Kernel::template run<Exact>}; },
        "a kernel needs: template <class T> static void run(int i, int n, one const T* "
        "for each input of problem(), T* out)");
    return {Kernel::problem,
            [](int i, int n, const Exact* const* inputs, Exact* out) {
              Kernel::template run<Exact>(i, n, inputs[k]..., out);
            },
            nullptr};
  }
}

template <class Kernel>
constexpr ReferenceKernel reference_kernel() {
  return adapt<Kernel>(std::make_index_sequence<input_count<Kernel>()>());
}

}  // namespace fpmatrix
