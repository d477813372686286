"""Renders report.html: the summary as plain HTML, and the rest as data for its scripts."""

import base64
import gzip
import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from .answers import answers, headline, notices, setup
from .charts import CAPTIONS
from .effects import STATUSES
from .figures import mechanism_svg
from .findings import FindingView
from .machines import LEAD, UNLIKE, machines_view
from .page_data import page_data
from .study import Study
from .wording import Code, Phrase, Strong

_ASSETS = Path(__file__).parent / "assets"
_STYLES = ("page.css", "parts.css")
_SCRIPTS = ("dom.js", "evidence.js", "findings.js", "map.js", "results.js", "tables.js", "main.js")
_TAGS: dict[type, Markup] = {
    Code: Markup("<code>{}</code>"),
    Strong: Markup("<strong>{}</strong>"),
}


def _phrase(phrase: Phrase) -> Markup:
    return Markup().join(
        _TAGS[type(part)].format(str(part)) if type(part) in _TAGS else escape(part)
        for part in phrase
    )


def _joined(names: tuple[str, ...]) -> Markup:
    return Markup("\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names))


def page(study: Study, views: list[FindingView], budget: float) -> str:
    data = page_data(study, views, budget)
    text = json.dumps(data, separators=(",", ":"), allow_nan=False, default=vars)
    environment = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["phrase"] = _phrase
    return environment.get_template("page.html").render(
        study=study,
        headline=headline(study),
        answers=answers(study),
        notices=notices(study),
        setup=setup(study),
        machines=machines_view(study),
        machine_words={"lead": LEAD, "unlike": UNLIKE},
        statuses=STATUSES,
        reach=Markup(mechanism_svg(study)),
        reach_caption=CAPTIONS["mechanisms"],
        has_findings=bool(views),
        has_map=bool(data["map"]["columns"]),
        has_speed=any(case["frontier"] for case in data["cases"]),
        styles=_joined(_STYLES),
        scripts=_joined(_SCRIPTS),
        # Compressed and encoded, the data is a tenth of the size and cannot close its element.
        data=base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode(),
    )
