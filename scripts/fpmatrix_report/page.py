"""Renders report.html: the summary as plain HTML, and the rest as data for its scripts."""

import base64
import gzip
import json

from markupsafe import Markup

from .answers import answers, headline, notices, setup
from .charts import CAPTIONS
from .effects import STATUSES
from .figures import mechanism_svg
from .findings import FindingView
from .machines import LEAD, UNLIKE, machines_view
from .page_data import page_data
from .study import Study
from .templates import assets_text, render

_STYLES = ("page.css", "parts.css")
_SCRIPTS = ("dom.js", "evidence.js", "findings.js", "map.js", "results.js", "tables.js", "main.js")


def page(study: Study, views: list[FindingView], budget: float) -> str:
    data = page_data(study, views, budget)
    text = json.dumps(data, separators=(",", ":"), allow_nan=False, default=vars)
    return render(
        "page.html",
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
        styles=assets_text(_STYLES),
        scripts=assets_text(_SCRIPTS),
        # Compressed and encoded, the data is a tenth of the size and cannot close its element.
        data=base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode(),
    )
