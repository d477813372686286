// Included before a scratch copy of a user's source, in any dialect from C++11.
#ifdef __cplusplus

extern "C" void fpm_exchange_bytes(int id, void* bytes, unsigned long count);

namespace fpm_exchange_detail {

inline void elements(int id, float* values, unsigned long count) {
  fpm_exchange_bytes(id, values, count * sizeof(float));
}

inline void elements(int id, double* values, unsigned long count) {
  fpm_exchange_bytes(id, values, count * sizeof(double));
}

/// std::complex, without its header.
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

/// `return Returned{id}, value;` offers a float or a double that is not a variable. For any other
/// value, the comma is the built-in one.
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

/// Offers a number, or anything whose data() and size() are of numbers. Other things are left
/// alone.
template <class Value>
void fpm_exchange(int id, Value&& value) {
  fpm_exchange_detail::offer(id, value, 0);
}

#endif
