import fcntl
import json
import shutil

import pytest
from cluster.small_study import ARGUMENTS


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("kernel,precision,mine\n")


def test_every_name_that_a_study_writes_is_refused_if_it_is_the_users(
    fpmatrix, sources, finished, tmp_path
):
    ours = [path.relative_to(finished) for path in contents(finished)]
    names = [name for name in ours if name.parts[0] not in ("work", "code", ".fpmatrix")]
    assert len(names) >= 8
    for index, name in enumerate([*names, "work/build.ninja", "work/lock"]):
        out = tmp_path / str(index)
        write(out / name)
        before = contents(out)
        error = fpmatrix("study", *ARGUMENTS, "-o", out, cwd=sources, status=2).stderr
        assert "is not fpmatrix's" in error and str(name).removesuffix("/lock")[:4] in error
        assert contents(out) == before


def test_other_files_stay_and_so_does_a_report_that_the_user_replaced(
    fpmatrix, finished, expected, rerun, tmp_path
):
    out = shutil.copytree(finished, tmp_path / "out", ignore=shutil.ignore_patterns("work"))
    theirs = [out / name for name in ("notes.txt", "code/main.c", "figures/a.png", "variants.csv")]
    for path in theirs:
        write(path)
    assert rerun(out) == expected
    assert "variants.csv is not fpmatrix's" in fpmatrix("report", out, status=2).stderr
    assert {path.read_text() for path in theirs} == {"kernel,precision,mine\n"}


@pytest.mark.parametrize("command", ["study", "report"])
def test_a_folder_in_use_is_left_alone(fpmatrix, sources, finished, command):
    before = contents(finished)
    arguments = ARGUMENTS if command == "study" else [finished]
    with (finished / ".fpmatrix/lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        error = fpmatrix(command, *arguments, "-o", finished, cwd=sources, status=2).stderr
    assert "another fpmatrix" in error and contents(finished) == before


def test_a_matrix_past_the_limit_is_refused_with_its_count(fpmatrix, tmp_path):
    axes = {"opt": ["O0", "O1", "O2", "O3"] * 100, "ftz": ["on", "off"] * 50}
    (tmp_path / "m.json").write_text(json.dumps({"blocks": [{"axes": axes}]}))
    error = fpmatrix("study", "--matrix", "m.json", cwd=tmp_path, status=2).stderr
    assert "40000" in error and "20000" in error
    assert [path.name for path in tmp_path.iterdir()] == ["m.json"]
