"""Opens the link that `pitbook web` printed, and fetches all that each person's first page leads to."""

import re
import sys
from html import unescape
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

link = sys.argv[1]
browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))


def fetch(path: str, **form: str) -> str:
    with browser.open(urljoin(link, path), urlencode(form).encode() if form else None, timeout=60) as answer:
        return str(answer.read().decode(errors="replace"))


fetch(link)
fetched = set[str]()
for name in ("bob", "ada"):
    first = fetch("/unlock", name=name, pin="1234")
    paths = {unescape(path).partition("?")[0] for path in re.findall(r'(?:href|src)="(/[^"]*)"', first)}
    for path in sorted(paths - fetched):
        assert "This device is locked" not in fetch(path), path
    fetched |= paths
assert {"/floor", "/audit", "/reports", "/static/web.js", "/static/web.css"} <= fetched, fetched
print(f"{len(fetched)} pages and files were served.")
