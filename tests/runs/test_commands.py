import pytest
from explain.answers import blame, needs_fma, program

LIBRARY = """double area(double x) { return x * x * 0.5; }
double mean(double x, double y) { return (x + y) / DIVISOR; }
double cross(double x, double y) { return x * y - y * x * 1.0000001; } // here
"""
CALLER = program(
    'printf("%a\\n%a\\n%a\\n", area(x), mean(x, 0), cross(x / 9, 0.1));',
    top="double area(double), mean(double, double), cross(double, double);",
)


@pytest.fixture
def install(write, shell):
    """Makes PREFIX/bin/app, which finds PREFIX/lib/libshapes.so through its RPATH."""
    write(shapes_c=LIBRARY, main_c=CALLER)

    def make(prefix, flags):
        shell(f"""mkdir -p {prefix}/bin {prefix}/lib
            gcc -O2 -DDIVISOR=49 -w {flags} -shared -fPIC shapes.c -o {prefix}/lib/libshapes.so
            gcc main.c -L{prefix}/lib -lshapes '-Wl,-rpath,$ORIGIN/../lib' -o {prefix}/bin/app""")

    make("old", "")
    return make


def test_a_changed_library_is_confirmed_with_its_function(install, commands):
    install("new", "-freciprocal-math")
    answer = commands("old/bin/app", "new/bin/app")
    [cause] = answer["causes"]
    assert (answer["verdict"], cause["mechanism"]) == ("explained", "math-library")
    assert cause["functions"] == [{"name": "mean", "file": "new/lib/libshapes.so"}]
    assert (answer["builds"], answer["a"]["command"]) == (0, "old/bin/app")


@needs_fma
def test_fusion_in_a_library_is_confirmed_at_its_line(install, commands, marked):
    install("new", "-g -mfma")
    answer = commands("old/bin/app", "new/bin/app")
    assert (answer["verdict"], blame(answer)) == ("explained", {"fma-contraction": marked()})
    assert answer["causes"][0]["binaries"] == ["new/lib/libshapes.so"]


@needs_fma
def test_fusion_beside_a_changed_constant_is_not_the_cause(install, commands):
    install("new", "-mfma -DDIVISOR=49.0001")
    answer = commands("old/bin/app", "new/bin/app")
    assert list(blame(answer)) == ["math-library"]
    assert [x["name"] for x in answer["causes"][0]["functions"]] == ["cross", "mean"]


def test_the_library_path_chooses_between_two_installations(install, shell, commands):
    install("new", "-freciprocal-math")
    shell("gcc main.c -Lold/lib -lshapes -o app")
    answer = commands("LD_LIBRARY_PATH=old/lib ./app", "LD_LIBRARY_PATH=new/lib ./app")
    assert answer["verdict"] == "explained"
    assert answer["fix"]["environment"] == {"LD_LIBRARY_PATH": "old/lib"}


@needs_fma
@pytest.mark.parametrize("flags", ["-no-pie -s", "-O3"])
def test_fusion_in_an_executable_with_no_lines(write, shell, commands, flags):
    write(
        main_c=program(
            "static double y[64];",
            "const double k = 1 / x;",
            "for (int i = 0; i < 64; ++i) y[i] = i * k + 0.1;",
            'for (int i = 0; i < 64; ++i) printf("%a\\n", y[i]);',
        )
    )
    shell(f"gcc -O2 main.c -o old; gcc -O2 {flags} -march=haswell main.c -o new")
    answer = commands("./new", "./old")
    assert (answer["verdict"], blame(answer)) == ("explained", {"fma-contraction": []})
    assert answer["causes"][0]["side"] == "a"


def test_what_only_the_code_suggests_is_suspected(write, shell, commands):
    write(main_c=program('printf("%a\\n", x / 49);'))
    shell("gcc -O2 main.c -o old; gcc -O2 -freciprocal-math main.c -o new")
    answer = commands("./old", "./new")
    assert answer["verdict"] == "unexplained"
    assert [(x["mechanism"], x["confirmed"]) for x in answer["causes"]] == [("reciprocal", False)]


def test_the_library_that_flushes_is_named(write, shell, commands):
    write(
        quiet_c="int quiet;",
        loud_c="#include <xmmintrin.h>\n"
        "__attribute__((constructor)) void start(void)"
        "{ _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }",
        main_py="import ctypes, sys\nfor name in sys.argv[1:]: ctypes.CDLL(name)\n"
        "print(float('1e-300') / 1e10)",
    )
    shell("for name in quiet loud; do gcc -O2 -shared -fPIC $name.c -o lib$name.so; done")
    answer = commands("python3 main.py", "python3 main.py ./libloud.so ./libquiet.so")
    [cause] = answer["causes"]
    assert (answer["verdict"], cause["mechanism"]) == ("explained", "flush-to-zero")
    assert cause["binaries"] == ["libloud.so"]


def test_equal_commands_are_identical_and_their_files_count(commands):
    assert commands("echo 1.5; date +%N >/dev/null", "echo 1.50")["verdict"] == "identical"
    answer = commands("echo 1.5 > result", "echo 2.5 > result")
    assert answer["differences"]["first"][0]["stream"] == "result"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--run-a", "true"], "give both"),
        (["--run-a", "echo 1", "--run-b", "./missing"], "B does not start"),
        (["--run-a", "X=1", "--run-b", "true"], "nothing to run"),
        (["--run-a", "true", "--run-b", "true", "--a", "gcc"], "already built"),
        (["--run-a", "false", "--run-b", "false"], "fail alike"),
    ],
)
def test_bad_commands_are_refused(fpmatrix, tmp_path, arguments, message):
    assert message in fpmatrix("explain", *arguments, status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize("command", ["{bin}/{name} {out}", "cd {bin} && ./{name} {out}"])
def test_a_file_that_an_installed_program_writes(commands, shell, tmp_path_factory, command):
    installed = tmp_path_factory.mktemp("installed")
    for name, value in (("old", 1), ("new", 2)):
        source = program(f'fputs("{value}.5", fopen(argv[1], "w"));')
        shell(f"gcc -x c - -o {installed / name}", input=source.encode())
    out = installed / "result.txt"
    out.write_text("precious")
    answer = commands(*(command.format(bin=installed, name=x, out=out) for x in ("old", "new")))
    assert answer["differences"]["count"] == 1
    assert out.read_text() == "precious"


def test_temporary_files_of_a_command_are_no_results(commands):
    command = "folder=$(mktemp -d) && echo 1.5 >$folder/x && cat $folder/* && rm -r $folder"
    assert commands(command, command)["verdict"] == "identical"


def test_a_pipe_that_does_not_start_is_an_error(fpmatrix, tmp_path):
    sides = ["--run-a", "./absent | cat", "--run-b", "./absent | cat"]
    assert "does not start" in fpmatrix("explain", *sides, status=2, cwd=tmp_path).stderr
