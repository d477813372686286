"""Writes GitHub's Markdown, escaping a study's text so that it is not read as markup."""

import html
import re
from collections.abc import Iterable, Sequence

from .wording import Code, Phrase, Strong


class Raw(str):
    """Text that is already Markdown, and is not escaped."""


def _backticks(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", text)), default=0))


def _part(part: str) -> str:
    if isinstance(part, Raw) or not part:
        return part
    text = re.sub(r"[\r\n]+", " ", part)
    if isinstance(part, Code):
        ticks, pad = _backticks(text, 1), " " * ("`" in text)
        return f"{ticks}{pad}{text}{pad}{ticks}"
    text = re.sub(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])|^#", r"\\\g<0>", text)
    text = html.escape(text, quote=False)
    return f"**{text}**" if isinstance(part, Strong) else text


def inline(phrase: str | Phrase) -> str:
    return _part(phrase) if isinstance(phrase, str) else "".join(map(_part, phrase))


def link(text: str, target: str) -> Raw:
    return Raw(f"[{inline(text)}]({target})")


def image(description: str, target: str) -> str:
    return "!" + link(description, target)


def bullets(items: Iterable[str | Phrase]) -> str:
    return "\n".join(f"- {inline(item)}" for item in items)


def fenced(lines: Iterable[str], language: str = "text") -> str:
    text = "\n".join(lines)
    fence = _backticks(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def table(
    header: Sequence[str], rows: Iterable[Sequence[str | Phrase]], right: Iterable[int] = ()
) -> str:
    """Returns a table, or "" if there are no rows. `right` lists the right-aligned columns."""

    def line(cells: Iterable[str | Phrase]) -> str:
        return "| " + " | ".join(inline(cell).replace("|", r"\|") for cell in cells) + " |"

    body = [line(row) for row in rows]
    rule = "".join("|--:" if index in right else "|---" for index in range(len(header))) + "|"
    return "\n".join([line(header), rule, *body]) if body else ""


def folded(summary: str, body: str) -> str:
    title = html.escape(" ".join(summary.split()))
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>" if body else ""


def blocks(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def section(title: str, *parts: str) -> str:
    """Returns a section, or "" if its last part is empty, since the others only introduce it."""
    return blocks(f"## {inline(title)}", *parts) if parts[-1] else ""
