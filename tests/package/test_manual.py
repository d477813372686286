import re
import subprocess

# A line is completed in a real zsh, on a terminal of its own, and then printed instead of run.
ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'fpmatrix() { print -r -- "<$*>" }; print set$((1 + 1))'
zpty -r shell seen '*set2*'
shift
for line; do
  zpty -w shell "fpmatrix $line"$'\t'
  zpty -r shell seen '*<*>*'
  print -r -- ${${seen##*<}%%>*}
done
"""

COMPLETIONS = {
    "che": "check",
    "check --bas": "check --baseline",
    "study --color al": "study --color always",
    "study --kernel cube --distribution ca": "study --kernel cube --distribution cancelling",
}


def test_the_man_page_is_clean_and_has_every_option_under_its_command(prefix, options):
    page = prefix / "share/man/man1/fpmatrix.1"
    result = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", page], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    sections = dict(
        re.findall(r"^   fpmatrix (\w+)\n(.*?)(?=^ {0,3}\S)", result.stdout, re.M | re.S)
    )
    for command, names in options.items():
        assert names - {"--help"} <= set(re.findall(r"--[\w-]+", sections[command]))


def test_bash_completes(run, prefix, options):
    def offered(line):
        script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _fpmatrix fpmatrix "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
        completion = prefix / "share/bash-completion/completions/fpmatrix"
        return run("bash", "-c", script, "-", completion, "fpmatrix", *line.split()).split()

    for command, names in options.items():
        assert set(offered(f"{command} --")) == names
    for typed, completed in COMPLETIONS.items():
        assert offered(typed) == completed.split()[-1:]
    assert offered("check main.c -- --b") == []


def test_zsh_completes(run, prefix):
    folder = prefix / "share/zsh/vendor-completions"
    lines = run("zsh", "-fc", ZSH, "-", folder, *COMPLETIONS, timeout=300).splitlines()
    assert [line.rstrip("=") for line in lines] == list(COMPLETIONS.values())
