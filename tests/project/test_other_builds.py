import json
import subprocess

import pytest
from explain.answers import blame
from project.samples import BLAME, SOURCES

MAKEFILE = """\
CFLAGS = -O0 -I.
app: main.o libparts.a
\t$(CC) main.o -L. -lparts -o $@
libparts.a: lib/share.o lib/twice.o
\tar rcs $@ $^
lib/share.o: scale.h
scale.h:
\techo '#define SCALE 49.0' > $@
"""


@pytest.fixture
def built(write, tmp_path):
    """A project that is up to date, so that its own make would do nothing."""
    write({**SOURCES, "Makefile": MAKEFILE, "in.txt": "49"})
    subprocess.run(["make", "-s"], cwd=tmp_path, check=True)


def database(folder, **changes):
    entries = [
        {"directory": str(folder), "file": "main.c", "command": "ccache cc -c main.c -o main.o"},
        {
            "directory": str(folder / "lib"),
            "file": "share.c",
            "arguments": ["gcc", "-I", "..", "-MD", "-MF", "share.d", "-c", "share.c"],
        },
        {"directory": "lib", "file": "twice.c", "command": "gcc -c twice.c", **changes},
    ]
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def test_make_with_a_run_command(built, explain):
    assert blame(explain("--build", "make", "--run", "cd lib && ../app $(cat ../in.txt)")) == BLAME


def test_a_script_that_compiles_and_links_in_one_step(write, explain):
    script = "$CC -shared -fPIC -I. lib/*.c -o libparts.so && gcc main.c -L. -lparts -o app"
    write({**SOURCES, "scale.h": "#define SCALE 49.0\n"})
    assert blame(explain("--build", script, "--", "49")) == BLAME
    assert explain("--build", script, "--run", "./app", "--", "0")["verdict"] == "identical"


def test_objects_of_one_name_and_an_assembled_one_in_an_archive(write, explain):
    files = {"a/part.c": SOURCES["lib/twice.c"], "b/part.c": SOURCES["lib/share.c"], "x.s": ""}
    write({**files, "main.c": SOURCES["main.c"], "b/scale.h": "#define SCALE 49.0\n"})
    script = """for d in a b; do $CC -c $d/part.c -o $d/part.o; done; as --noexecstack x.s -o x.o
        ar qc lib.a a/part.o b/part.o x.o; $CC main.c lib.a"""
    answer = explain("--build", script)
    assert blame(answer) == {"reciprocal": ["b/part.c:3"]}
    assert answer["notes"][0].endswith("no flag reaches them: part of lib.a")


@pytest.mark.parametrize(
    "links",
    [
        [],
        ["cc main.o libparts.a -o app"],
        ["ar qc libnew.a lib/share.o lib/twice.o", "cc main.o -L. -lnew"],
    ],
)
def test_a_compilation_database(built, explain, tmp_path, links):
    database(tmp_path)
    options = [word for link in links for word in ("--link", link)]
    assert blame(explain("compile_commands.json", *options)) == BLAME


@pytest.mark.parametrize(
    ("changes", "arguments", "message"),
    [
        ({"directory": "/no/such"}, (), "its folder /no/such is not here"),
        ({"command": 3}, (), "an entry needs a `directory`"),
        ({"command": "gcc -c made.c"}, (), "if it is generated, build the project once"),
        ({}, ("--link", "cc main.o libgone.a"), "libgone.a is not there"),
        ({}, ("--link", "make app"), "the last --link must be a compiler's command"),
    ],
)
def test_a_bad_database_names_its_cause(built, fpmatrix, tmp_path, changes, arguments, message):
    database(tmp_path, **changes)
    result = fpmatrix("explain", "compile_commands.json", *arguments, status=2, cwd=tmp_path)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("command", "messages"),
    [
        ("make CFLAGS=-Dx=", ["  make CFLAGS=-Dx=\n", "scale.h: No such file"]),
        ("true", ["'true' linked no executable"]),
        ("make && $CC main.o libparts.a -o other", ["name one with --target: app, other"]),
    ],
)
def test_a_bad_build_command_shows_why(built, fpmatrix, tmp_path, command, messages):
    result = fpmatrix("explain", "--build", command, status=2, cwd=tmp_path)
    assert all(message in result.stderr for message in messages), result.stderr
