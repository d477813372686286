"""Formats numbers, and builds sentences whose code parts each output format styles itself."""

from collections.abc import Iterable, Sequence


class Code(str):
    """Flags, names and source text."""


class Strong(str):
    """The words of a sentence that answer its question."""


Phrase = Sequence[str]


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str | Phrase], most: int = 8) -> list[str]:
    """Joins items as "a, b and c", or as "a, b and 5 more" if there are too many."""
    phrases = [[item] if isinstance(item, str) else list(item) for item in items]
    if len(phrases) > most + 1:
        phrases[most:] = [[f"{len(phrases) - most:,} more"]]
    words: list[str] = []
    for index, phrase in enumerate(phrases):
        if index:
            words.append(" and " if index == len(phrases) - 1 else ", ")
        words += phrase
    return words


def in_sentence(title: str) -> str:
    """Lowercases a title's first letter, unless it starts an acronym as in 'FMA contraction'."""
    return title[:1].lower() + title[1:] if title[1:2].islower() else title


def amount(value: float | None) -> str:
    if value is None:
        return "–"
    if value >= 1e300:
        return "overflow"
    if 999.5 <= value < 1e6:
        return f"{value:,.0f}"
    return f"{value:.3g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def percent(share: float) -> str:
    """Formats a share as a percentage, without ever rounding it to 0% or to 100%."""
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}" if share >= 0.1 else f"{share * 100:.2g}%"


def duration(nanoseconds: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if nanoseconds >= size:
            return f"{amount(nanoseconds / size)} {unit}"
    return f"{amount(nanoseconds)} ns"


def timing(nanoseconds: Sequence[int]) -> str:
    least, median, greatest = nanoseconds
    return f"{duration(median)} ({duration(least)} to {duration(greatest)})"


def oddities(classes: dict[str, int], decisions: int, adjective: str) -> list[str]:
    """Lists the differences that ULPs cannot measure, such as '3 wrong NaNs'."""
    kinds = (
        (classes["nan"], "NaN", "NaNs"),
        (classes["infinity"], "infinity", "infinities"),
        (classes["signed_zero"], "sign of zero", "signs of zero"),
        (decisions, "decision", "decisions"),
    )
    return [counted(n, f"{adjective} {one}", f"{adjective} {many}") for n, one, many in kinds if n]
