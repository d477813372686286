// This is included before a scratch copy of a user's source, so it must compile as C++11 or later.
#ifdef __cplusplus

extern "C" void fpm_exchange_bytes(int id, void* bytes, unsigned long count);

namespace fpm_exchange_detail {

inline void elements(int id, float* values, unsigned long count) {
  fpm_exchange_bytes(id, values, count * sizeof(float));
}

inline void elements(int id, double* values, unsigned long count) {
  fpm_exchange_bytes(id, values, count * sizeof(double));
}

/// Matches std::complex without including its header.
template <template <class> class Complex, class Real>
auto elements(int id, Complex<Real>* values, unsigned long count)
    -> decltype(void(Real(values->imag()))) {
  elements(id, reinterpret_cast<Real*>(values), 2 * count);
}

template <class Value>
auto offer(int id, Value& value, int /*preferred*/)
    -> decltype(elements(id, value.data(), value.size())) {
  elements(id, value.data(), value.size());
}

template <class Value>
auto offer(int id, Value& value, long /*next*/) -> decltype(elements(id, &value, 1)) {
  elements(id, &value, 1);
}

template <class Value>
void offer(int /*id*/, Value& /*value*/, ...) {}

/// `return Returned{id}, value;` exchanges a temporary float or double. For any other value, the
/// built-in comma operator applies.
struct Returned {
  int id;
};

template <class Value>
auto operator,(Returned line, Value&& value)
                  -> decltype(elements(0, static_cast<Value*>(nullptr), 1), Value()) {
  elements(line.id, &value, 1);
  return value;
}

}  // namespace fpm_exchange_detail

/// Saves or replaces a floating-point number, or a container of them that has data() and size().
/// Does nothing for other types.
template <class Value>
void fpm_exchange(int id, Value&& value) {
  fpm_exchange_detail::offer(id, value, 0);
}

#endif
