"""The quick reading of a `play` line is the one that Typer would give."""

from hypothesis import given
from hypothesis import strategies as st

from cli.app import dispatch, play_line
from cli.client.session import Options

PIECES = (
    "BJ1", "1=10", "KS", "dan", "", "-", "--", "-5", "--as", "--as=dan", "--db", "--id", "--happened", "--json",
    "--sign", "--override", "--read", "--reason", "--logs", "--help", "--nonsense",
)  # fmt: skip


def meaning(call):
    own = {"override": False, "reason": None, "read": False} | call.own | {"words": list(call.own["words"])}
    options = Options().under(call.shared | {"signers": tuple(call.shared.get("signers") or ())})
    return call.path, call.verb, own, options


@given(st.lists(st.sampled_from(PIECES), max_size=6), st.integers(0, 6))
def test_it_agrees_with_typer_or_leaves_the_line_to_it(pieces, place):
    arguments = [*pieces[:place], "BJ1", "same", *pieces[place:]]
    if quick := play_line.parse(arguments):
        parsed = dispatch.commands()["play"].main(list(arguments), "pitbook play", standalone_mode=False)
        assert meaning(quick) == meaning(parsed)


def test_an_ordinary_line_never_reaches_typer(pit, monkeypatch):
    monkeypatch.setattr(dispatch, "commands", None)
    assert pit("play BJ1 1=600 T --override --reason Regular --as dan --sign bob --id a --json")["awaiting"] == "card"
