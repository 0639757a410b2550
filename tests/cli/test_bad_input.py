"""Whatever is typed or handed in, the answer is a refusal or a finding."""

from zipfile import ZipFile, ZipInfo

import pytest

from engine.blackjack.rules import parse_rules
from engine.refusal import Refusal

TOO_LONG = "a" * 300


@pytest.mark.parametrize(
    "toml", ["extends = 0x" + "f" * 5000, "extends = [0x" + "f" * 5000 + "]", 'surrender = "\udc80"'], ids=range(3)
)
def test_a_rule_that_cannot_be_spelled_back_is_refused(toml):
    with pytest.raises(Refusal) as refused:
        parse_rules(toml)
    assert refused.value.code == "bad-rules"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("rules show", "bad-rules"),
        ("run", "unreadable-file"),
        ("audit seal --out", "cannot-write"),
        ("demo --out", "cannot-write"),
        ("report shift --out", "cannot-write"),
        ("audit verify --seal", "unreadable-file"),
        ("audit verify --bundle", "bad-bundle"),
    ],
)
def test_a_name_too_long_for_a_file_is_refused(pit, tmp_path, monkeypatch, line, code):
    monkeypatch.chdir(tmp_path)
    suffix = ".txt" if line.startswith("report") else ""
    assert pit.refused(f"{line} {TOO_LONG}{suffix}", status=2) == code


def test_a_file_with_no_name_in_a_bundle_is_a_finding(pit, tmp_path):
    pit.close()
    pit("shift close")
    bundle = pit(f"audit export 2026-06-12 --out {tmp_path / 'day.zip'}")["file"]
    with ZipFile(bundle, "a") as packed, packed.open(ZipInfo(""), "w") as nameless:
        nameless.write(b"added")
    assert [finding["kind"] for finding in pit(f"audit verify --bundle {bundle}", status=4)["findings"]] == [
        "altered-file"
    ]
