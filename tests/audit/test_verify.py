import re
import sqlite3
from contextlib import closing
from hashlib import sha256
from importlib.resources import files
from unittest import mock

import pytest

from ledger.audit import cores
from ledger.audit import verify as verify_module
from ledger.log.chain import StoredEntry, digest
from ledger.state.past import Past

REWRITE = """UPDATE entries SET events = replace(events, '"net":10000', '"net":20000') WHERE position = {}"""


def found(pit, options=""):
    return {(finding["kind"], finding["position"]) for finding in pit(f"audit verify {options}", status=4)["findings"]}


def head(pit):
    return "{position}:{hash}".format(**pit("status")["head"])


def test_the_documented_vector_is_the_hash():
    page = (files("ledger.audit") / "FORMAT.md").read_text()
    text, stated = re.search(r"```text\n(.*?)```\s+Its hash is `(\w+)`", page, re.DOTALL).groups()
    assert sha256(text.encode()).hexdigest() == stated == digest(tuple(text.splitlines()))


def test_a_sound_log_verifies(day):
    verified = day(f"audit verify --head {head(day)}")
    assert (verified["entries"], verified["rounds"], verified["findings"]) == (day.head, 3, [])


@pytest.mark.parametrize("column", StoredEntry._fields[1:])
@pytest.mark.parametrize("value", ["{0} || '7'", "x'ff'", "CAST(x'c328' AS TEXT)"])
def test_a_change_to_any_column_is_found_where_it_is(day, tamper, column, value):
    tamper(f"""UPDATE entries SET "{column}" = {value.format(f'"{column}"')} WHERE position = {day.target}""")
    assert ("altered-entry", day.target) in found(day)


@pytest.mark.parametrize("position", [-5, 0, 1000])
def test_a_changed_position_is_found(day, tamper, position):
    tamper(f"UPDATE entries SET position = {position} WHERE position = {day.target}")
    assert {("altered-entry", position), ("gap", day.target + 1)} <= found(day)


def test_every_entry_is_missed_if_it_is_deleted(day, tamper):
    with closing(sqlite3.connect(day.database)) as file:
        rows = file.execute("SELECT * FROM entries").fetchall()
    for row in rows[:-1]:
        tamper(f"DELETE FROM entries WHERE position = {row[0]}")
        assert ("gap", row[0] + 1) in found(day)
        tamper(f"INSERT INTO entries VALUES ({', '.join(repr(value) for value in row)})")
    day("audit verify")


def test_an_inserted_entry_is_found(day, tamper):
    at, columns = day.target, ", ".join(f'"{column}"' for column in StoredEntry._fields[3:])
    tamper(
        f"UPDATE entries SET position = -position - 1 WHERE position > {at}",
        "UPDATE entries SET position = -position WHERE position < 0",
        f"INSERT INTO entries SELECT position + 1, stream, 99, {columns} FROM entries WHERE position = {at}",
        rehash=True,
    )
    assert {("wrong-version", at + 1), ("wrong-decision", at + 1)} <= found(day)


@pytest.mark.parametrize("rehash", [False, True])
def test_reordered_entries_are_found(day, tamper, rehash):
    one, other = day.target, day.target + 1
    swap = [
        f"UPDATE entries SET position = {new} WHERE position = {old}"
        for old, new in ((one, 0), (other, one), (0, other))
    ]
    tamper(*swap, rehash=rehash)
    assert ("wrong-version" if rehash else "broken-chain", one) in found(day)


def test_a_payout_rewritten_with_the_whole_chain_hashed_afresh_is_found_by_the_rules(day, tamper):
    tamper(REWRITE.format(day.target), rehash=True)
    day("rebuild")
    (finding,) = day("audit verify", status=4)["findings"]
    assert [finding[name] for name in ("kind", "position", "table", "round")] == [
        "wrong-decision",
        day.target,
        "BJ1",
        2,
    ]


def test_a_signature_taken_off_is_found_by_the_rules(day, tamper):
    tamper("UPDATE entries SET signers = '' WHERE events LIKE '%TableClosed%'", rehash=True)
    assert "signature" in day("audit verify", status=4)["findings"][0]["detail"]


def test_a_forgery_that_obeys_the_rules_is_found_only_by_a_kept_head_or_a_seal(day, tamper, tmp_path):
    kept, seal = head(day), "{file} --signer {signer}".format(**day(f"audit seal --out {tmp_path}"))
    tamper(f"UPDATE entries SET actor = 'dan' WHERE position = {day.target}", rehash=True)
    day("rebuild")
    day("audit verify")
    for options in (f"--head {kept}", f"--seal {seal}", f"--since {seal}"):
        assert {kind for kind, _ in found(day, options)} == {"rewritten-log"}


def test_a_cut_tail_is_found_by_a_kept_head_or_a_seal(day, tamper, tmp_path):
    kept, seal = head(day), "{file} --signer {signer}".format(**day(f"audit seal --out {tmp_path}"))
    tamper(f"DELETE FROM entries WHERE position > {day.target}")
    assert {kind for kind, _ in found(day)} == {"wrong-lookup"}
    day("rebuild")
    day("audit verify")
    for options in (f"--head {kept}", f"--seal {seal}", f"--since {seal}"):
        assert found(day, options) == {("cut-tail", None)}


def test_every_finding_comes_in_one_run(day, tamper):
    tamper(
        "UPDATE entries SET terminal = 'x' WHERE position = 3",
        f"UPDATE entries SET events = '[{{' WHERE position = {day.target}",
        "UPDATE entries SET at = 'noon' WHERE position = 5",
    )
    assert {("altered-entry", 3), ("unreadable-entry", 5), ("unreadable-entry", day.target)} <= found(day)


@pytest.mark.parametrize(
    "statement",
    [
        """UPDATE lookups SET state = replace(state, '"dealer"', '"manager"') WHERE name = 'staff/dan'""",
        "DELETE FROM lookups WHERE name = 'patron/p1'",
        "DELETE FROM lookups WHERE name = 'floor'",
        "UPDATE lookups SET state = 'x' WHERE name = 'floor'",
        "DELETE FROM lookups",
        "INSERT INTO lookups SELECT 'staff/sam', position, version, state FROM lookups WHERE name = 'staff/mia'",
        "UPDATE lookups SET position = 999 WHERE name = 'casino'",
    ],
)
def test_lookups_are_checked_against_the_log_and_rebuilt_from_it(day, tamper, statement):
    tamper(statement)
    assert {kind for kind, _ in found(day)} == {"wrong-lookup"}
    day("rebuild")
    day("audit verify")


def test_a_missing_guard_is_a_finding(day):
    with closing(sqlite3.connect(day.database)) as file:
        file.execute("DROP TRIGGER entries_no_delete")
    assert found(day) == {("missing-guard", None)}


def test_books_that_disagree_with_the_sheet_are_a_finding(day, monkeypatch):
    monkeypatch.setattr("engine.accounting.books._flow", lambda flow, amount: [])
    assert {kind for kind, _ in found(day)} == {"books-disagree", "wrong-lookup"}


def test_an_entry_cannot_claim_the_laxer_rules_of_an_earlier_release(day, tamper):
    tamper(f"UPDATE entries SET format = 1 WHERE position = {day.target}", rehash=True)
    assert ("older-format", day.target) in found(day)


def test_reading_a_damaged_entry_is_refused(day, tamper):
    tamper(REWRITE.format(day.target))
    for line in ("report shift", "replay BJ1 2", "table show BJ1", "log --round 2"):
        assert day.refused(line, status=4) == "damaged-entry"


def test_an_event_from_a_newer_release_is_refused_clearly(day, tamper):
    tamper(
        f"UPDATE entries SET events = replace(events, 'HandStood', 'HandWaved') WHERE position = {day.target}",
        rehash=True,
    )
    assert day.refused("replay BJ1 2", status=5) == "newer-database"


def test_a_shift_or_what_came_since_a_seal_can_be_verified_alone(day, tamper, tmp_path):
    seal = day(f"audit seal --out {tmp_path}")
    day("shift open swing")
    day.open("BJ1", "dan")
    day("play BJ1 1=10 A 9 K")
    tamper(f"UPDATE entries SET terminal = 'x' WHERE position = {day.target}")
    assert (
        day(f"audit verify --since {seal['file']} --signer {seal['signer']}")["entries"]
        == day.head - seal["head"]["position"]
    )
    assert day("audit verify --shift swing")["rounds"] == 1
    assert found(day, "--shift day") == {("altered-entry", day.target)}
    assert ("bad-seal", None) in found(day, f"--since {seal['file']} --signer {'0' * 32}")


def test_dropping_states_to_save_memory_changes_nothing(day, monkeypatch):
    monkeypatch.setattr(Past, "MOST_KEPT", 0)
    assert day("audit verify")["rounds"] == 3


def test_a_seal_counts_only_by_a_key_that_was_recorded_or_is_named(day, tmp_path):
    forged = day(f"audit seal --out {tmp_path}/forged.seal --key {tmp_path}/thief.pem")
    assert found(day, f"--seal {forged['file']}") == found(day, f"--since {forged['file']}") == {("bad-seal", None)}
    assert day(f"audit verify --seal {forged['file']} --signer {forged['signer']}")["verified"]
    assert day.refused(f"audit seal --out {tmp_path} --key {tmp_path}/thief.pem --record-key") == "not-permitted"
    own = day(f"audit seal --out {tmp_path}/own.seal --key {tmp_path}/ada.pem --record-key --as ada")
    assert day(f"audit verify --seal {own['file']}")["signers"] == [own["signer"]]
    assert found(day, f"--seal {forged['file']}") == {("bad-seal", None)}


@pytest.fixture
def in_stretches(monkeypatch):
    """Answers with how often the whole log was proved in one piece."""
    monkeypatch.setattr(cores, "LEAST_ENTRIES", 5)
    monkeypatch.setattr(cores, "cores", lambda: 2)
    with mock.patch.object(verify_module, "proving", wraps=verify_module.proving) as in_one_piece:
        yield in_one_piece


def test_stretches_that_are_proved_side_by_side_say_what_one_process_says(day, tamper, request):
    sound = day("audit verify")
    in_one_piece = request.getfixturevalue("in_stretches")
    assert (day("audit verify"), in_one_piece.call_count) == (sound, 0)
    tamper("UPDATE entries SET terminal = 'x' WHERE position = 3")
    assert (found(day), in_one_piece.call_count) == ({("altered-entry", 3)}, 1)
