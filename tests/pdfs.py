"""A PDF as a reader sees it, through PDFium, which is what Chromium shows them with."""

from pypdfium2 import PdfDocument


def pages(pdf):
    """The text of each page, without the invisible places at which a long word may break."""
    return [
        page.get_textpage().get_text_range().replace("\r\n", "\n").replace("\u200b", "") for page in PdfDocument(pdf)
    ]


def right_edge(pdf):
    """How far from the left of its sheet the furthest letter reaches, in points."""
    texts = [page.get_textpage() for page in PdfDocument(pdf)]
    return max(text.get_charbox(index)[2] for text in texts for index in range(text.count_chars()))
