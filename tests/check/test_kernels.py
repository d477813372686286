KERNEL = """\
#include <fpmatrix/kernel.hpp>

struct FPMATRIX_KERNEL {
  static constexpr fpmatrix::Problem problem(int size) {
    using namespace fpmatrix;
    return {.items = size, .inputs = {{"a", size, uniform(1, 2)}}, .outputs = {{"b"}}};
  }

  template <class T>
  FPMATRIX_FUNCTION static void run(int i, int, const T* a, T* b) {
    b[i] = a[i] / T(49);
  }
};
"""


def test_a_kernel_is_held_in_each_precision_s_own_ulps(checkout):
    checkout.write("scale.hpp", KERNEL)
    document = checkout.record(build="gcc,opt=O2", source="scale.hpp")
    outputs = document["builds"][0]["outputs"]
    assert {name: len(lines) for name, lines in outputs.items()} == {
        "scale f32": 256,
        "scale f64": 256,
    }
    assert list(document["sources"]) == ["scale.hpp"]

    checkout.edit("scale.hpp", "/ T(49)", "* (1 / T(49))")
    text, _, run = checkout.reports(source="scale.hpp")
    assert "(1 ULP of f32)" in text and "source changed (suspected): scale.hpp" in text
    assert checkout.alerts(run)[0] == ("source-edit", "warning", "scale.hpp", 11)
    assert "within the budget" in checkout.check("--ulp", 2, source="scale.hpp").stdout
    assert "is of kernels" in checkout.check(status=2).stderr
