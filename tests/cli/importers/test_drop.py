import pytest

from cli.importers.drop_sheet import DropRow, read_drop_sheet
from engine.money import Currency
from engine.refusal import Refusal

EUR, JPY, KWD = Currency("EUR", 2), Currency("JPY", 0), Currency("KWD", 3)
CLEAN = "table,cash\nBJ1,1250.50\nBJ2,900\n"


@pytest.fixture
def cash(saved):
    def read(text, currency=EUR, **options):
        return [row.cash for row in read_drop_sheet(saved(text), currency, **options).rows]

    return read


@pytest.fixture
def refusal(cash):
    def read(*arguments, **options):
        with pytest.raises(Refusal) as caught:
            cash(*arguments, **options)
        return f"{caught.value.code}: {caught.value.message}"

    return read


@pytest.mark.parametrize(
    "text",
    [
        "table;cash\r\nBJ1;1.250,50\r\nBJ2;900\r\n",
        "sep=;\ntable;cash\nBJ1;1\xa0250,50 €\nBJ2;900,- €",
        "\ufeff CASH (EUR) \t Table_Name \n1'250.50\t bj1 \nEUR 900\tbj2\n",
        'table,Cash €\nBJ2,900.00\n"BJ1" ,"€1,250.50"\n',
        "Soft count, Friday;;\nTable;;\n;;\n;Table;Cash\n;BJ1;1250,5\n;;\n;BJ2;900\n;Total:;2150,50\n",
        "table,cash\nTotal,2150.5\nBJ1,1250.5000000000002\ntable,cash\nBJ2,900\n",
        "table,cash\nBJ1,1250.50\nBJ2,900\n,2150.50\n\nCounted by:,Ana\n",
        "table,cash,total\nBJ1,1250.50,7\nSubtotal,1250.50\nBJ2,900,8\nSubtotal,900\nGrand total,2150.50\n",
        "table,€100,50s,0.50\nBJ1,12,1,1\nBJ2,9,,-\nTotal,21,50,1\n",
        "table;100 EUR;No. of 50s;coins 0,50;Total\nBJ1;12;1;1;1250,50\nBJ2;9;0;0;900\n",
        "table,cash\nＢＪ1,１２５０．５０\nBJ2,9.0000E+02\n",
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(saved, text):
    sheet = read_drop_sheet(saved(text), EUR)
    assert {row.table.upper(): row.cash for row in sheet.rows} == {"BJ1": 125050, "BJ2": 90000}
    assert sheet.digest == read_drop_sheet(saved(CLEAN), EUR).digest


def test_the_day_shifts_subtotal_is_no_header(cash):
    assert cash("shift,table,cash\nday,BJ1,5\nday,Total,5\nswing,BJ1,7") == [500, 700]


def test_the_digest_tells_other_counts_apart(saved):
    texts = [
        CLEAN,
        CLEAN.replace("900", "901"),
        CLEAN + "BJ2,900",
        "table,cash,shift\nBJ1,1250.50,day\nBJ2,900,day",
    ]
    assert len({read_drop_sheet(saved(text), EUR).digest for text in texts}) == 4


def test_rows_are_numbered_as_a_spreadsheet_shows_them(saved):
    text = 'sep=,\n"Two\nlines"\n\ntable,shift,cash\nBJ1,2026-12-25 / day,5\nBJ2,,0'
    assert read_drop_sheet(saved(text), EUR).rows == [
        DropRow(4, "BJ1", "2026-12-25/day", 500),
        DropRow(5, "BJ2", None, 0),
    ]


def test_notes_say_what_was_ignored_and_checked(saved):
    text = "table,cash,by\nBJ1,5,Çela\nBJ1,6,\nTotal,11,"
    sheet = read_drop_sheet(saved(text, "cp1250"), EUR)
    assert sheet.notes == ["Ignored column: 'by'.", "Row 4 is a totals row: checked, not imported."]


@pytest.mark.parametrize("currency", [EUR, KWD])
@pytest.mark.parametrize("figure", ["1,250", "1.250", "1,255"])
def test_an_amount_with_two_readings_is_refused(refusal, currency, figure):
    message = refusal(f"table;cash\nBJ1;900\nBJ2;{figure}", currency)
    assert message.startswith("ambiguous-amount: Row 3")
    assert "--decimal point" in message


def test_the_option_settles_an_amount(cash):
    assert cash("table;cash\nBJ1;1,250", decimal="point") == [125000]
    assert cash("table;cash\nBJ1;1,250", decimal="comma") == [125]
    assert cash("table;cash\nBJ1;1,255", KWD, decimal="comma") == [1255]


def test_other_cells_settle_an_amount(cash):
    assert cash("table;cash\nBJ1;1,250\nBJ2;7.50") == [125000, 750]
    assert cash("table;cash\nBJ1;1.250\nBJ2;1.000.000") == [125000, 100000000]
    assert cash("table;cash\nBJ1;1,250\nBJ2;0,500", KWD) == [1250, 500]


def test_the_sheets_own_sums_settle_an_amount(cash):
    assert cash("table;cash\nBJ1;1,250\nBJ2;750\nTotal;2,000") == [125000, 75000]
    assert cash("table;50;cash\nBJ1;25;1.250") == [125000]


def test_a_total_that_fits_both_readings_settles_nothing(refusal):
    assert refusal("table;cash\nBJ1;1,250\nBJ2;1,000\nTotal;2,250").startswith("ambiguous-amount")


def test_a_currency_without_decimals_has_only_thousands(cash):
    assert cash("table;cash\nBJ1;¥5,000\nBJ2;1,250円", JPY) == [5000, 1250]
    assert cash("table;10.000;1.000\nBJ1;2;3", JPY) == [23000]


def test_a_cell_may_not_contradict_the_option(refusal):
    assert "--decimal point was given" in refusal("table;cash\nBJ1;12,50", decimal="point")


@pytest.mark.parametrize(
    ("code", "figure"),
    [
        ("USD", "US$5"),
        ("CAD", "$5"),
        ("ALL", "5 Lekë"),
        ("CHF", "Fr. 5.-"),
        ("SEK", "5 kr"),
        ("EUR", "5 euros"),
        ("PLN", "5 zł"),
    ],
)
def test_a_currency_is_known_by_its_local_sign(cash, code, figure):
    assert cash(f"table;cash\nBJ1;{figure}", Currency(code, 2)) == [500]


@pytest.mark.parametrize(
    "text",
    [
        "table,cash\nBJ1,$5",
        "table,cash\nBJ1,5 usd",
        "table,Cash (USD)\nBJ1,5",
        "table,Cash in £\nBJ1,5",
        "table,$100\nBJ1,5",
        "table,cash,currency\nBJ1,5,GBP",
        "Amounts in USD\ntable,cash\nBJ1,5",
    ],
)
def test_another_currency_is_refused(refusal, text):
    assert "is not in EUR" in refusal(text)


@pytest.mark.parametrize(
    "figure",
    ["", "-", "-5", "(5)", "5-", "5k", "n/a", "1,25,0", "12 50", "1.25E+03", "0.125", "25.12.2026", "5²"],
)
def test_a_cell_that_is_not_plainly_an_amount_is_refused(refusal, figure):
    assert refusal(f"table;cash\nBJ1;{figure}\nBJ2;5").startswith("bad-sheet: Row 2, column B")


@pytest.mark.parametrize(
    ("text", "start", "cause"),
    [
        ("table,cash\nBJ1,5\nTotal,6", "totals-differ: Row 3", "a difference of 1.00"),
        ("table,cash\nBJ1,5\nBJ2,5\n,6", "totals-differ: Row 4", "name its table"),
        ("table,50,cash\nBJ1,2,150", "totals-differ: Row 2", "banknotes come to 100.00"),
        ("table,50,cash\nBJ1,2,", "bad-sheet: Row 2", "cash is missing"),
        ("table,50,20\nBJ1,,", "bad-sheet: Row 2", "cash is missing"),
        ("table,cash\nBJ1,1.25E+03", "bad-sheet: Row 2", "lost its last digits"),
        ("table,shift,cash\nBJ1,#N/A,5", "bad-sheet: Row 2", "formula's error"),
        ("table,50\nBJ1,2.5", "bad-sheet: Row 2", "whole number"),
        ("table,50\nBJ1,€100", "bad-sheet: Row 2", "not a count"),
        ("table,50,€50\nBJ1,1,1", "bad-sheet: Row 1", "Keep one"),
        ("table,50,2026\nBJ1,1,1", "bad-sheet: Row 1", "no banknote"),
        ("table,50,twenties\nBJ1,1,1", "bad-sheet: Row 1", "may hold money"),
        ("table,cash,Cash\nBJ1,1,2", "bad-sheet: Row 1", "both be the cash column"),
        ("table;cash\nBJ1;1.50\nBJ2;1,50", "bad-sheet: Row 3", "'1.50' in row 2"),
        ("table,cash\nBJ1,1,250", "bad-sheet: Row 2", "beyond the header"),
        ("table,cash,\nBJ1,1,250", "bad-sheet: Row 2", "split by its comma"),
        ("table,cash,remark\nBJ1,1,250\nBJ2,900", "bad-sheet: Row 2", "split by its comma"),
        ('table,cash,remark\nBJ1,1,"torn\nBJ2,2,', "bad-sheet: Row 2", "quotation mark"),
        ('table,cash,remark\nBJ1,1,"\nBJ2,2,"\n', "bad-sheet: Row 2", "quotation mark"),
        ("table,cash\nBJ1,1\n\nBJ 2,", "bad-name: Row 4", "table's name"),
        ("table,chips\nBJ1,1", "bad-sheet", "Row 1 has 'table' and 'chips'"),
        ("table,cash\n", "bad-sheet", "no counts"),
        ("table,100,50\n1,1,2\n\ntable,50,100\n2,1,2", "bad-sheet: Row 4", "second header"),
        ("table,100,50\n1,1,2\n100,table,50\n2,1,2", "bad-sheet: Row 3", "second header"),
        ("table,cash\n1,5\nTotal,Table\n7,2", "bad-sheet: Row 3", "second header"),
        ("table,cash\nBJ1,5\nTable,Cash (USD)\nBJ2,5", "bad-sheet: Row 3", "second header"),
        ("table,cash\nBJ1,5\n\nshift,table,cash\nday,BJ2,5", "bad-sheet: Row 4", "second header"),
        ("BJ1,5\ntable,cash\nBJ2,5", "bad-sheet: Row 1", "above the header"),
        ("table,cash\nBJ1,5\nBJ2,7\nCount,2\nAverage,6", "bad-sheet: Rows 4 ('Count') and 5", "summaries"),
        ("table,cash\nBJ1,5\n\nBJ2 700 EUR", "bad-name: Row 4", "table's name"),
        ("", "bad-sheet", "is empty"),
        ("table,cash\nBJ1,1000000000001", "too-large: Row 2", "limit"),
        pytest.param("table,cash\nBJ1," + "9" * 200_000, "too-large: Row 2", "characters", id="long cell"),
        pytest.param("table,cash" + "\n" * 100_100 + "BJ1,1", "too-large: Row 100101", "rows", id="many rows"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(refusal, text, start, cause):
    message = refusal(text)
    assert message.startswith(start)
    assert cause in message
