import re
from html import unescape

import pytest

from cli.render.cells import shown
from cli.render.document import Figures
from cli.render.save import render
from ledger.api.results.report import Verdict
from tests import pdfs
from tests.cli.render.samples import HEAD, TYPED, grid, reasons, report, shift, strained, widest


def html(sample):
    return render(sample, ".html").decode()


def pdf_text(sample):
    return "\n".join(pdfs.pages(render(sample, ".pdf")))


def everywhere(text):
    sections = Figures(text, [(text, text)], text), reasons(text), grid(text, "a", empty=text)
    return report(*sections, title=text, casino=text, verdict=Verdict("warn", text), signatures=[text])


def test_the_page_has_the_verdict_findings_totals_chart_head_and_lines_to_sign():
    page = html(shift())
    assert page.startswith("<!doctype html>")
    assert page.index("TRAINING DATA</p>") < page.index("2 of 6 tables") < page.index("Master game sheet")
    assert re.findall(r'finding">(.*?)<', page) == ["-37.50", "-100.00", "+100.00"]
    assert re.search(r'class="total"><td[^>]*>Total</td><td[^>]*>150,000.00<', page)
    assert len(re.search(r'<polyline points="(.*?)"', page)[1].split()) == 97
    assert f"<code>{HEAD}</code>" in page
    assert re.findall(r"<p>(.*) <span>Date", page) == ["Pit boss", "Shift manager", "Auditor"]


def test_the_page_needs_no_other_file():
    assert not re.search(r"https?:|src=|href=|url\(|@import|<script", html(shift()))


def test_what_was_typed_stays_text_on_the_page():
    cells = re.findall(r'<td class="text.*?">(.*?)</td>', html(report(reasons(*TYPED, "\x1b[2J"))))
    assert [unescape(cell) for cell in cells] == [*TYPED, "\\x1b[2J"]
    assert "<script" not in html(everywhere("</title></style><script>"))


def test_every_sheet_of_paper_has_the_head_the_training_mark_its_number_and_the_labels():
    pages = pdfs.pages(render(shift(200), ".pdf"))
    for number, page in enumerate(pages, 1):
        assert str(HEAD) in page
        assert "TRAINING DATA" in page
        assert f"Page {number} of {len(pages)}" in page
    assert re.search(r"Table +Opener +Fills", pages[2])
    assert len(re.findall(r"^ *BJ\d+ +[\d—]", "\n".join(pages), re.MULTILINE)) == 400
    assert re.search(r"(?s)Pit boss.*Shift manager.*Auditor", pages[-1])


def test_one_table_has_its_figures_on_the_first_sheet():
    first = pdfs.pages(render(shift(1), ".pdf"))[0]
    assert "Shift report 2026-12-25/swing" in first
    assert re.search(r"Total +25,000.00 +5,000.00 +2,000.00", first)


def test_what_was_typed_stays_text_on_paper():
    text = pdf_text(report(reasons(*TYPED, "\x1b[2J", "Zoë Núñez Ελένη Дмитрий")))
    assert all(typed in text for typed in [*TYPED, "\\x1b[2J", "Zoë Núñez Ελένη Дмитрий"])
    assert pdf_text(everywhere("#panic()")).count("#panic()") == 10


@pytest.mark.parametrize(
    "name", ["王小明", "陳大文", "山田さくら", "김민수", "Nguyễn Thị Huệ", "სანდრო", "สมชาย", "Արամ"]
)
def test_a_name_is_drawn_with_no_font_from_the_machine(name):
    text = pdf_text(everywhere(name))
    assert name in text
    assert "U+" not in text


def test_a_character_that_no_font_has_is_given_by_its_number_and_the_page_says_so():
    text = pdf_text(report(reasons("王\U0002a6a5明", "Zoë \ue000")))
    assert "王[U+2A6A5]明" in text
    assert "Zoë [U+E000]" in text
    assert "a character that cannot be printed" in text


def test_nothing_passes_the_margin_and_no_number_is_cut():
    pdf = render(strained(), ".pdf")
    assert 500 < pdfs.right_edge(pdf) < 551
    assert {cell for column in shown(widest()) for cell in column.cells} <= set(" ".join(pdfs.pages(pdf)).split())


def test_a_row_taller_than_a_sheet_runs_on_to_the_next():
    narrow = grid("", "a b c d", ["the count was short " * 5] * 3 + ["QQQQQQQQQQ " * 90])
    assert pdf_text(report(narrow)).count("Q") == 900
