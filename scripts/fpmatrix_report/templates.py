"""Fills in the HTML templates of assets/. Every text is escaped unless it is Markup."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from .wording import Code, Phrase, Strong

_ASSETS = Path(__file__).parent / "assets"
_TAGS: dict[type, Markup] = {
    Code: Markup("<code>{}</code>"),
    Strong: Markup("<strong>{}</strong>"),
}


def _phrase(phrase: Phrase) -> Markup:
    return Markup().join(
        _TAGS[type(part)].format(str(part)) if type(part) in _TAGS else escape(part)
        for part in phrase
    )


def assets_text(names: tuple[str, ...]) -> Markup:
    return Markup("\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names))


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["phrase"] = _phrase
    return environment.get_template(template).render(**values)
