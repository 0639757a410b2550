import pytest
import xlsxwriter


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "sheet"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Each keyword is a sheet: its rows, or a function that writes it."""

    def save(**sheets):
        path = tmp_path / "workbook"
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, content in sheets.items():
                sheet = book.add_worksheet(name)
                if callable(content):
                    content(sheet)
                    continue
                for number, row in enumerate(content):
                    sheet.write_row(number, 0, row)
        return path

    return save
