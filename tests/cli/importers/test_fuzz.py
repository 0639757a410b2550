from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cli.importers.drop_sheet import read_drop_sheet
from cli.importers.patron_sheet import read_patron_sheet
from engine.money import Currency
from engine.refusal import Refusal

quick = settings(
    derandomize=True, database=None, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck)
)
currencies = st.sampled_from([Currency("EUR", 2), Currency("JPY", 0), Currency("KWD", 3)])
headers = st.sampled_from(
    [
        "table;cash",
        "date;table;cash",
        "day;table;5",
        "table;100;1,000",
        "table;shift;50;total",
        "id;credit;name",
        "id;excluded",
    ]
)
cells = st.one_of(
    st.sampled_from(
        ["", "BJ1", "P2", "Total", "5", "1,250", "yes", "-", '"', "9" * 40, "1.0E-99", "# by: a b", "1/2/26"]
    ),
    st.text("0159.,' €$-E", max_size=8),
    st.text(max_size=4),
)


def read_both(path, currency):
    for read in read_drop_sheet, read_patron_sheet:
        with suppress(Refusal):
            read(path, currency)


@quick
@given(st.sampled_from([b"", b"\xff\xfe", b"id,name\nP1,", b"sep="]), st.binary(max_size=40), currencies)
def test_any_bytes_are_read_or_refused(saved, start, rest, currency):
    read_both(saved(start + rest), currency)


@quick
@given(headers, st.lists(st.lists(cells, min_size=2, max_size=3), max_size=4), currencies)
def test_any_cells_are_read_or_refused(saved, header, rows, currency):
    read_both(saved("\n".join([header, *map(";".join, rows)])), currency)


@quick
@given(st.integers(0, 10**11), currencies, st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_an_amount_is_read_exactly_or_refused_as_ambiguous(saved, minor, currency, marks):
    path = saved("table;cash\nBJ1;" + currency.show(minor).translate(str.maketrans(",.", marks)))
    try:
        outcome = read_drop_sheet(path, currency).rows[0].cash
    except Refusal as refusal:
        outcome = refusal.code
    assert outcome in (minor, "ambiguous-amount")
