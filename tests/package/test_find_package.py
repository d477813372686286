import json
import shlex
import subprocess

ARGUMENTS = ["7", "a;b", "", "it's", "$(HOME) $x", "[", ">", "NAME", "COMMENT", "é\\"]
USER = f"""
find_package(fpmatrix 0.1 REQUIRED)
fpmatrix_add(heat NAME short BASELINE "base line.json"
  STUDY_OPTIONS --variant gcc,opt=O2,reciprocal-math=on --no-report
  ARGS {" ".join(f"[=[{word}]=]" for word in ARGUMENTS)})
"""


def test_the_function_studies_records_and_gates(run, prefix, project_at, tmp_path):
    user, build = project_at(tmp_path / "it's mine", USER), tmp_path / "my build"
    run("cmake", "-S", user, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", "-GNinja Multi-Config")
    gate = [
        "ctest",
        "--test-dir",
        build,
        "-C",
        "Release",
        "--output-on-failure",
        "-R",
        "^short-fpmatrix-check$",
    ]
    assert "there is no baseline" in run(*gate, status=8)

    run(
        "cmake",
        "--build",
        build,
        "--config",
        "Release",
        "--target",
        "short-fpmatrix-record",
        "short-fpmatrix-study",
    )
    baseline = (user / "base line.json").read_text()
    assert shlex.split(json.loads(baseline)["inputs"]["arguments"]) == ARGUMENTS
    assert "-O3" in baseline and str(tmp_path) not in baseline
    results = json.loads((build / "fpmatrix-results/short/results.json").read_text())
    assert [finding["mechanisms"] for finding in results["findings"]] == [["reciprocal"]]
    assert "100% tests passed" in run(*gate)

    with (user / "CMakeLists.txt").open("a") as listing:
        listing.write("target_compile_options(rod PRIVATE -freciprocal-math)\n")
    failure = run(*gate, status=8)
    assert "flags changed (confirmed as a cause): the project's, for src/rod.c" in failure
    assert "--> src/rod.c:6\n" in failure


def test_a_library_is_refused(prefix, project_at, tmp_path):
    user = project_at(tmp_path / "user", "find_package(fpmatrix REQUIRED)\nfpmatrix_add(rod)\n")
    configure = ["cmake", "-S", user, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}"]
    result = subprocess.run(configure, capture_output=True, text=True)
    assert result.returncode == 1 and "'rod' is no executable target" in result.stderr
