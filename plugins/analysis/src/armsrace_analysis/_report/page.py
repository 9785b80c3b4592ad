"""What a report holds, and writing it out."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs
import jinja2

from armsrace_analysis._figures.chart import Chart
from armsrace_analysis._files import write

_MOST_EMBEDDED = 60_000  # Bytes of a figure's data. More is only written with the figures.


@attrs.frozen
class Grid:
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    flagged: Sequence[bool] = ()
    """The rows that call for attention."""


@attrs.frozen
class Viewer:
    boards: Sequence[dict[str, Any]]


@attrs.frozen
class Listing:
    title: str
    text: str


@attrs.frozen
class Section:
    title: str
    blocks: Sequence[str | Grid | Chart | Viewer | Listing]
    """Text is a paragraph."""


@attrs.frozen
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]

    def charts(self) -> dict[str, Chart]:
        """Each under a name that is fit for a file."""
        named: dict[str, Chart] = {}
        for section in self.sections:
            for block in section.blocks:
                if isinstance(block, Chart):
                    name = re.sub(
                        r"[^a-z0-9]+", "-", f"{section.title[:60]} {block.title}".lower()
                    ).strip("-")
                    named[f"{name}-{len(named)}" if name in named else name] = block
        return named

    def write_figures(self, folder: Path, form: str) -> None:
        for name, chart in self.charts().items():
            write(folder / f"{name}.{form}", chart.render(form))
            write(folder / f"{name}.csv", chart.csv())

    def html(self) -> str:
        names = {id(chart): name for name, chart in self.charts().items()}

        def embedded(chart: Chart) -> dict[str, str | None]:
            # As an image, an SVG can run no script, and its ids cannot clash with another's.
            data = chart.csv()
            return {
                "name": names[id(chart)],
                "svg": _data_url("image/svg+xml", chart.render("svg")),
                "csv": _data_url("text/csv", data) if len(data) <= _MOST_EMBEDDED else None,
            }

        environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        environment.filters["kind"] = lambda block: type(block).__name__
        sections = [section for section in self.sections if section.blocks]
        return environment.get_template("page.html").render(
            page=self, sections=sections, embedded=embedded
        )


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
