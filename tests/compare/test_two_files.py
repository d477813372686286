"""What the two files alone can show."""

import io

import numpy as np
import pytest


def printed(array, form):
    file = io.StringIO()
    np.savetxt(file, array, form)
    return file.getvalue()


def test_ulps_and_bits_are_counted(compare):
    a = np.linspace(1, 1.9, 100, dtype="f4")
    b = a.copy()
    b.view("i4")[[3, 50, 70]] += [1, -4, 1000]
    difference = compare(a, b)["difference"]
    assert (difference["differing"], difference["second_larger"]) == (3, 2)
    assert (difference["ulp"]["max"], difference["ulp"]["mean"]) == (1000, 10.05)
    assert difference["ulp"]["histogram"] == [0, 1, 0, 1, 0, 0, 1, 0, 0, 0]
    assert (difference["agreeing_bits"]["min"], difference["agreeing_bits"]["median"]) == (13, 24)
    assert difference["worst"]["row"] == 70
    assert float.fromhex(difference["worst"]["values"][1]) == b[70]


def test_special_values_are_counted_apart(compare):
    a = np.array([np.nan, np.nan, np.inf, 0.0, 1.0])
    b = np.array([-np.nan, 1.0, -np.inf, -0.0, 1.0])
    difference = compare(a, b)["difference"]
    assert difference["classes"] == {"nan": 1, "infinity": 1, "signed_zero": 1}
    assert difference["ulp"]["max"] == 0


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("form", ["%g", "%.4f", "%.3e", "%.8g"])
def test_a_print_agrees_with_its_array_and_with_no_other(compare, random, form, dtype):
    a = random.normal(size=(20, 10)).astype(dtype)
    assert compare(a, printed(a, form))["agreement"] == "same-digits"
    assert compare(printed(a, "%.12g"), printed(a, form))["agreement"] == "same-digits"
    b = a.copy()
    b[4, 4] += 0.01
    assert compare(b, printed(a, form))["difference"]["differing"] == 1


def test_enough_digits_give_the_bits_back(compare, random):
    a = random.normal(size=50).astype("f4")
    for text in (printed(a, "%.9g"), printed(a, "%.18e")):
        answer = compare(a, text)
        assert (answer["agreement"], answer["sides"][1]["precision"]) == ("identical", "f32")
    # The shortest text that reads back looks like 8 digits, which two floats can share.
    assert compare(a, "\n".join(map(str, a)))["agreement"] == "same-digits"


@pytest.mark.parametrize(
    ("a", "b"),
    [("0.3", "0.30000000000000004"), ("1.5 2", "1.54 2"), ("0.738857", "0.738858"), ("7", "8")],
)
def test_lost_digits_do_not_excuse_a_real_difference(compare, a, b):
    assert compare(a, b)["agreement"] == "different"


def spoilt(a, place):
    b = a.copy()
    b[place] = 0
    return b


PATTERNS = {
    "transposed": lambda a: a.T + 1e-7,
    "conjugated": np.conj,
    "conjugate-transposed": lambda a: a.conj().T,
    "split-complex": lambda a: np.stack([a.real, a.imag]).reshape(8, 16).view(complex),
    "reversed": lambda a: a[::-1, ::-1],
    "shifted": lambda a: np.roll(a, 1),
    "scaled": lambda a: a * -2,
    "offset": lambda a: a + 1,
    "narrowed": lambda a: a.astype("c8"),
    "permuted": lambda a: a[[3, 1, 0, 2, 7, 5, 6, 4]],
    "confined": lambda a: spoilt(a, np.s_[6:]),
}


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_is_found(compare, random, name):
    a = random.normal(size=(8, 16)).view(complex)
    assert [found["id"] for found in compare(a, PATTERNS[name](a))["patterns"]] == [name]


def test_layout_patterns_without_a_square(compare, random):
    a = random.normal(size=(4, 9))
    assert compare(a, a.ravel().reshape(4, 9, order="F"))["patterns"][0]["id"] == "transposed"
    flat = compare(a.tobytes(), a.reshape(6, 6).T.tobytes(), "--type", "f64")
    assert "6×6" in flat["patterns"][0]["description"]
    square = a.reshape(6, 6)
    assert "lower triangle" in compare(square, np.triu(square))["patterns"][0]["description"]


def test_noise_has_no_pattern(compare, random):
    a = random.normal(size=(30, 30))
    for size in (1e-15, 1e-4, 1):
        assert compare(a, a + size * random.normal(size=a.shape))["patterns"] == []


def test_threads_do_not_change_the_answer(compare, random, save):
    a, b = save(random.normal(size=(500, 300))), save(random.normal(size=(300, 500)).T)
    assert compare(a, b, "-j", 1) == compare(a, b, "-j", 3)


def test_a_tolerance_covers_the_small_differences(compare):
    a = np.linspace(1, 2, 1000)
    b = a * (1 + 1e-9)
    assert compare(a, b, "--tolerance", "1e-8")["agreement"] == "within-tolerance"
    b[700] += 1e-6
    difference = compare(a, b, "--tolerance", "1e-8")["difference"]
    assert (difference["differing"], difference["tolerated"]) == (1, 999)
    assert difference["worst"]["row"] == 700


@pytest.mark.parametrize("shape", [(9000,), (70, 1500), (1500, 3)])
def test_the_order_in_memory_does_not_change_the_answer(compare, random, shape):
    """Files in the same order are compared four numbers at a time, and others one by one."""
    a = random.integers(1, 2**20, shape) * 2.0 ** random.integers(-9, 9, shape)
    b = a + np.spacing(a) * random.integers(-3, 4, shape) * 8 ** random.integers(0, 9, shape)
    for x, y in [(0.0, -0.0), (0.0, 0.0), (np.nan, np.nan), (np.inf, np.inf), (1e-320, 1e-320)]:
        places = random.integers(0, a.size, 40)
        a.flat[places], b.flat[places] = x, y
    a.flat[1234], b.flat[1234] = 1, 1.5
    mixed = compare(a, np.asfortranarray(b))
    assert mixed["difference"]["differing"] == np.sum(a.view("i8") != b.view("i8"))
    assert mixed["difference"]["ulp"]["max"] == 2**51
    for order in "CF":
        same_order = compare(np.array(a, order=order), np.array(b, order=order))
        assert same_order["difference"] == mixed["difference"]


def test_a_large_file_that_needs_converting(compare):
    a = np.arange(2_200_000, dtype="i2")
    b = a.astype("f8")
    b[-1] += 1
    difference = compare(a, b)["difference"]
    assert (difference["differing"], difference["worst"]["row"]) == (1, a.size - 1)
