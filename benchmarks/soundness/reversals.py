"""Experiments that undo one mechanism, to see whether it was at work."""

from collections.abc import Iterator

from .program import Files, sources_of
from .rebuild import BuildError, Output, Rebuilder

# Each mechanism's ways to be turned off. A compiler may reject some of them.
UNDO_FLAGS = {
    "fma-contraction": ["-ffp-contract=off"],
    "reassociation": ["-fno-associative-math"],
    "reciprocal": ["-fno-reciprocal-math"],
    "finite-math": ["-fno-finite-math-only"],
    "signed-zero": ["-fsigned-zeros"],
    "approximate-instruction": ["-mrecip=none"],
    "math-library": ["-fno-builtin"],
    "constant-folding": ["-fno-builtin", "-frounding-math"],
}


def outputs_without(
    builds: Rebuilder, mechanism: str, command: str, files: Files
) -> Iterator[Output]:
    """Yields the output of `command` for each way to undo the mechanism."""
    if mechanism == "flush-to-zero":
        # Linking with no flags leaves out the startup code that sets the mode.
        yield builds.output(command.split()[0], files, dict.fromkeys(sources_of(files), command))
    for flag in UNDO_FLAGS.get(mechanism, []):
        try:
            # The flag is kept from the link, where it could change the startup code.
            compilers = dict.fromkeys(sources_of(files), f"{command} {flag}")
            yield builds.output(command, files, compilers)
        except BuildError:
            continue
