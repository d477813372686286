"""Two folders, file by file."""

import gzip
import os

import h5py
import numpy as np
import pytest


@pytest.fixture
def folders(tmp_path):
    """Writes two folders from a pair of contents for each name. None leaves a file out."""

    def write(contents):
        pair = [tmp_path / "a", tmp_path / "b"]
        for side, folder in enumerate(pair):
            folder.mkdir()
            for name, both in contents.items():
                path, content = folder / name, both[side]
                path.parent.mkdir(parents=True, exist_ok=True)
                if isinstance(content, np.ndarray):
                    np.save(path, content)
                elif callable(content):
                    content(path)
                elif content is not None:
                    path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return pair

    return write


def link(target):
    return lambda path: path.symlink_to(target)


def kinds(found):
    return {name: part["other"]["first"][0]["kind"] for name, part in found.items()}


def test_each_pair_gets_its_reader_and_the_worst_comes_first(folders, parts, fpmatrix):
    cube = np.ones((2, 3, 4))
    changed = cube.copy()
    changed[1, 2, 3] = 1.001
    a, b = folders(
        {
            "a.log": ("x is 1.0 m\n", "x is 1.0000000000000002 m\n"),
            "b.csv": ("x,y\n1.5,2\n", "x;y\r\n1,5;3\r\n"),
            "c/d.npy": (cube, changed),
            "e.bin": (np.ones(2).tobytes(), np.array([1, 1.1]).tobytes()),
            "same.csv": ("1.5,2\n", "1.50\t2\n"),
            "same.gz": (gzip.compress(b"1", mtime=0),) * 2,
            "z.txt": ("only here", None),
        }
    )
    found = parts(a, b, "--type", "f64")
    assert list(found) == ["z.txt", "b.csv", "e.bin", "c/d.npy", "a.log"]
    assert found["c/d.npy"]["worst"][0]["place"] == "[1, 2, 3]"
    assert found["a.log"]["worst"][0]["ulps"] == 1
    assert list(parts(a, b, "--type", "f64", "--tolerance", "0.2")) == ["z.txt", "b.csv"]
    shown = fpmatrix("compare", a, b, status=1).stdout
    assert "different: 5 of 7 files" in shown
    assert "the bytes differ from offset 8" in shown


@pytest.mark.usefixtures("needs_libraries")
def test_variables_are_ranked_among_the_files(folders, parts):
    def hdf5(**values):
        def write(path):
            with h5py.File(path, "w") as file:
                file.update(values)

        return write

    pair = folders({"f.h5": (hdf5(u=1.0, v=1.0), hdf5(u=1.001, v=2.0)), "g.txt": ("1.0", "1.1")})
    assert list(parts(*pair)) == ["f.h5:v", "g.txt", "f.h5:u"]


def test_what_has_no_counterpart(folders, parts):
    pair = folders(
        {
            "empty folder": (os.mkdir, None),
            "folder": (os.mkdir, "text"),
            "emptied.txt": ("1.5\n", ""),
            "emptied.npy": (np.ones(2), b""),
            "shape.npy": (np.ones(2), np.ones(3)),
            "rows.csv": ("1,2.5\n", "1,2.5\n2,3.5\n"),
            "columns.csv": ("x,y\n1.5,2.5\n", "y,x\n2.5,1.5\n"),
            ".hidden": (None, ""),
            "picture.png": (b"\x89PNG\r\n1", b"\x89PNG\r\n2"),
        }
    )
    assert kinds(parts(*pair)) == {
        "empty folder": "presence",
        "folder": "type",
        "emptied.txt": "line",
        "emptied.npy": "bytes",
        "shape.npy": "shape",
        "rows.csv": "line",
        "columns.csv": "shape",
        ".hidden": "presence",
        "picture.png": "bytes",
    }


def test_links_are_followed_and_loops_end(folders, parts):
    pair = folders(
        {
            "data.txt": ("1.5\n", "2.5\n"),
            "latest": (link("data.txt"), link("data.txt")),
            "copy": (link("data.txt"), "1.5\n"),
            "in/loop": (link(".."), link("..")),
            "itself": (link("itself"), link("itself")),
            "broken": (link("x"), link("y")),
        }
    )
    assert list(parts(*pair)) == ["broken", "data.txt", "latest"]


def test_what_cannot_be_read_is_named_and_the_rest_is_compared(folders, fpmatrix):
    pair = folders(
        {"cut.npy": (np.ones(4), b"\x93NUMPY\1\0"), "pipe": (os.mkfifo,) * 2, "x": ("1.5", "2.5")}
    )
    result = fpmatrix("compare", *pair, status=2)
    assert "cut.npy could not be read" in result.stderr
    for words in ("cut off inside", "not read: it is a pipe", "1.5 against 2.5"):
        assert words in result.stdout


def test_empty_folders_are_not_identical(folders, refusal):
    a, b = folders({})
    assert "holds a file" in refusal(a, b)
    assert "it is a folder" in refusal(a, "1.5")


def test_many_files_fit_on_one_screen(folders, fpmatrix):
    pair = folders({f"\x1b{k}.txt": ("100 1", f"{101 + k} 1") for k in range(60)})
    lines = fpmatrix("compare", *pair, status=1).stdout.splitlines()
    assert len(lines) <= 25
    assert lines[4].split()[0] == "?59.txt"
    listed = sum(".txt" in line for line in lines)
    assert lines[-1] == f"  and {60 - listed} more, which --json lists"
