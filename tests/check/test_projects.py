LISTS = """\
cmake_minimum_required(VERSION 3.25)
project(demo C)
file(WRITE ${CMAKE_BINARY_DIR}/where.h "#define WHERE \\"${CMAKE_BINARY_DIR}\\"\\n")
add_library(other STATIC other.c)
add_executable(demo main.c)
target_include_directories(demo PRIVATE ${CMAKE_BINARY_DIR})
target_compile_options(demo PRIVATE -O2)
target_compile_definitions(demo PRIVATE DATA="${CMAKE_SOURCE_DIR}/data")
target_compile_options(other PRIVATE -O2)
target_link_libraries(demo other)
"""


def make_project(checkout):
    checkout.write("CMakeLists.txt", LISTS)
    checkout.write("other.c", "double other(double x) {\n  return (x + x) / 49.0;\n}\n")
    checkout.edit("main.c", "\nint main", '#include "where.h"\ndouble other(double);\nint main')
    checkout.edit("main.c", "drift(x)", "other(x)")


def test_a_cmake_project_s_own_flags_are_watched_file_by_file(checkout_at):
    checkout, elsewhere = checkout_at("one"), checkout_at("an other")
    for each in (checkout, elsewhere):
        make_project(each)
        each.check("--record", source=".")
    recorded = checkout.baseline.read_text()
    assert recorded == elsewhere.baseline.read_text()
    assert "<build>/where.h" in recorded and str(checkout.folder.parent) not in recorded

    # The same flag would move main.c's result too, so it must reach other.c alone.
    checkout.edit("CMakeLists.txt", "other PRIVATE -O2", "other PRIVATE -O2 -ffast-math")
    text, _, run = checkout.reports(source=".")
    assert "(confirmed as a cause): the project's, for other.c: added -ffast-math" in text
    assert checkout.alerts(run) == [("reciprocal", "error", "other.c", 2)]


def test_a_make_project_s_edits_and_link_flags_are_found(checkout_at):
    checkout = checkout_at("made")
    checkout.edit("model.h", "y + 0.2", "y * 1e-320")
    checkout.write("Makefile", "app: main.o\n\t$(CC) main.o -o app\n")
    project = ["--run", "./app 49"]
    checkout.check("--record", *project, source="--build=make")
    assert str(checkout.folder.parent) not in checkout.baseline.read_text()
    checkout.commit()

    checkout.edit("Makefile", "-o app", "-ffast-math -o app")
    text = checkout.check(*project, source="--build=make", status=1).stdout
    assert "(confirmed as a cause): the project's, for (link 1): added -ffast-math" in text
    assert "cause[flush-to-zero]" in text

    checkout.edit("Makefile", "-ffast-math ", "")
    checkout.edit("model.h", "x / 49.0", "x / 48.0")
    _, _, run = checkout.reports(*project, source="--build=make")
    assert checkout.alerts(run) == [("source-edit", "error", "model.h", 4)]
