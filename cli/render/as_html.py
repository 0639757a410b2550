"""A report as one page that needs no other file and no network."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from cli.render import palette
from cli.render.document import Document
from cli.render.page_model import paper

templates = Environment(
    loader=PackageLoader("cli.render"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["palette"] = palette.NAMED


def render(report: Document) -> bytes:
    return templates.get_template("report.html").render(paper(report)).encode()
