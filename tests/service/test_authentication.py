"""No request gets in without its PINs, whichever door it comes by."""

from contextlib import closing

import msgspec
import pytest
from msgspec.structs import replace

from engine.commands.audit import AddNote
from engine.commands.casino import FoundCasino
from engine.commands.seating import BuyIn
from engine.commands.staff import ChangePin, Dismiss, Hire, LogIn, LogOut, RecoverPin, RefusePin, ResetPin
from engine.refusal import Refusal
from ledger.api.credentials import Login, Name, Pin, RecoveryCode, Ticket
from ledger.api.requests import PUBLIC_COMMANDS, Private, Request
from ledger.service.service import Service
from tests import queries as q
from tests.frozen.commands import one_of_each
from tests.postgres import sql
from tests.service.casino import TERMINAL, eur, pin

BUY_IN = BuyIn("BJ1", 1, eur(100))
NEW_PIN = Private(new_pin="chosen")
STORED = one_of_each()
PUBLIC = [command for command in STORED if type(command) in PUBLIC_COMMANDS]


def ticket(pit, credential):
    return pit.service.authenticate(credential, TERMINAL)


def logged_in(pit, name):
    login = Login.new(name)
    pit(LogIn(login.id), name)
    return login


def hashes(pit):
    return dict(sql(pit.database, "SELECT name, hash FROM pins"))


def test_no_command_is_recorded_on_a_bare_name_a_forged_ticket_or_a_made_up_login(pit):
    assert {type(command) for command in PUBLIC} == PUBLIC_COMMANDS
    head, before = pit.head, hashes(pit)
    forgeries = [
        Name("mia"),
        Login.new("mia"),
        Ticket("mia", 2, None, None, "é"),
        replace(ticket(pit, pin("dan")), name="mia"),
    ]
    for command in PUBLIC:
        for forged in forgeries:
            assert pit.refused(command, forged, private=NEW_PIN) == "pin-needed", command
            assert pit.refused(command, "bob", forged, private=NEW_PIN) == "pin-needed", command
    assert (pit.head, hashes(pit)) == (head, before)


@pytest.mark.parametrize("people", [[Pin("mia", "bob-secret"), "bob"], ["mia", Pin("bob", "mia-secret")]])
def test_one_wrong_pin_among_right_ones_records_only_the_attempt(pit, people):
    head = pit.head
    assert pit.refused(ResetPin("dan"), *people, private=NEW_PIN) == "wrong-pin"
    assert [event.type for event in pit.ask(q.ListEvents(q.EventFilter(first=head + 1))).events] == ["PinRefused"]


def test_the_services_own_commands_cannot_be_sent(pit):
    for command in (RefusePin(), next(each for each in STORED if isinstance(each, FoundCasino))):
        assert pit.refused(command, "mia") == "not-permitted"
        with pytest.raises(msgspec.ValidationError):
            msgspec.json.decode(msgspec.json.encode(pit.request(command, "mia")), type=Request)


def test_a_pin_is_saved_only_for_the_person_whom_the_events_name(pit):
    before = hashes(pit)
    pit(AddNote("Nothing to do with PINs"), "ada", private=NEW_PIN)
    assert hashes(pit) == before
    pit(ResetPin("dan"), "mia", "bob", private=NEW_PIN)
    assert [name for name, hashed in hashes(pit).items() if hashed != before[name]] == ["dan"]
    pit(BUY_IN, Pin("dan", "chosen"))


def test_a_new_pin_is_asked_for_only_once_all_else_is_right(pit):
    head = pit.head
    assert pit.refused(Hire("sam", "boss"), "bob") == "not-permitted"
    facts = pit.refusal(Hire("sam", "boss"), "mia", key="a").facts
    assert (facts.remedy, facts.name, pit.head) == ("choose-pin", "sam", head)
    assert pit(Hire("sam", "boss"), "mia", key="a", private=NEW_PIN).position == head + 1


@pytest.mark.parametrize("command", [ChangePin(), LogIn("0" * 64)])
def test_a_terminal_that_was_left_open_can_neither_change_a_pin_nor_renew_its_login(pit, command):
    login = logged_in(pit, "bob")
    for offered in (login, ticket(pit, login), ticket(pit, pin("bob"))):
        pit(BUY_IN, offered)
        assert pit.refused(command, offered, private=NEW_PIN) == "pin-needed"
    pit(command, "bob", private=NEW_PIN)


def test_a_ticket_holds_only_where_it_was_given_and_only_until_the_pin_changes(pit):
    given = ticket(pit, pin("dan"))
    assert pit.refused(BUY_IN, given, terminal="podium-2") == "pin-needed"
    with closing(Service(pit.database)) as other, pytest.raises(Refusal, match="PIN"):
        other.execute(pit.request(BUY_IN, given))
    reset = pit(ResetPin("dan"), "mia", "bob", private=NEW_PIN)
    assert pit.refused(BUY_IN, given) == pit.refused(BUY_IN, replace(given, pin_set=reset.position)) == "pin-needed"


def test_a_ticket_ends_with_the_login_that_it_came_from(pit):
    login = logged_in(pit, "bob")
    given = ticket(pit, login)
    assert pit.refused(BUY_IN, replace(given, login=None)) == "pin-needed"
    pit.wait(hours=8)
    assert pit.refused(BUY_IN, given) == pit.refused(BUY_IN, login) == "pin-needed"


def test_the_id_in_the_log_is_not_enough_to_use_or_end_a_login(pit):
    login = logged_in(pit, "bob")
    assert pit.refused(BUY_IN, Login("bob", login.id)) == "pin-needed"
    assert pit.refused(LogOut(login.id), Login("bob", login.id)) == pit.refused(LogOut(login.id), "mia") == "pin-needed"
    pit(LogOut(login.id), login)
    assert pit.refused(BUY_IN, login) == "pin-needed"


def test_the_recovery_code_resets_a_managers_pin_once_and_does_nothing_else(pit):
    code = RecoveryCode("mia", pit.recovery_code)
    assert pit.refused(BUY_IN, code) == pit.refused(RecoverPin(), "mia", private=NEW_PIN) == "pin-needed"
    assert pit.refused(RecoverPin(), replace(code, name="bob"), private=NEW_PIN) == "not-permitted"
    following = pit(RecoverPin(), code, private=NEW_PIN, key="a").recovery_code
    assert pit(RecoverPin(), Name("mia"), key="a").recovery_code is None
    assert pit.refused(RecoverPin(), code, private=NEW_PIN) == "wrong-pin"
    assert following not in str(sql(pit.database, "SELECT * FROM requests"))
    pit(RecoverPin(), RecoveryCode("mia", following), private=NEW_PIN)


def test_a_preview_needs_no_pin_and_records_nothing(pit):
    head = pit.head
    said = pit.service.preview(pit.request(BUY_IN, Name("bob"), key="a"))
    assert (said.position, said.player, pit.head) == (None, "guest BJ1-1", head)
    assert pit(BUY_IN, key="a").player == "guest BJ1-1"


def test_a_terminals_name_cannot_pass_for_another_column(pit):
    assert pit.refused(BUY_IN, terminal="one\nother") == pit.refused(BUY_IN, terminal="") == "usage"
    pit(BUY_IN, terminal="podium-2")
    assert pit.ask(q.ListEvents(limit=1)).events[0].terminal == "podium-2"


def test_no_secret_is_in_the_text_of_a_request(pit):
    people = pin("mia"), RecoveryCode("mia", "CODE"), Login("bob", "TOKEN")
    shown = repr(pit.request(ResetPin("dan"), *people, private=Private(new_pin="chosen", names={"P1": "Example"})))
    assert not any(secret in shown for secret in ("mia-secret", "CODE", "TOKEN", "chosen", "Example"))


def test_a_query_needs_its_role_unless_the_door_is_open_to_readers(pit):
    def answered(query, name):
        try:
            strict.query(query, TERMINAL, name and tickets[name])
        except Refusal as refusal:
            return refusal.code
        return "yes"

    with closing(Service(pit.database, now=lambda: pit.now)) as strict:
        tickets = {name: strict.authenticate(pin(name), TERMINAL) for name in ("dan", "ada", "mia")}
        asked = [answered(q.ShowPatron("P1"), name) for name in (None, "dan", "ada", "mia")]
        assert (asked, answered(q.ShowFloor(), None)) == (["no-actor", "not-permitted", "yes", "yes"], "yes")
        with pytest.raises(Refusal, match="auditor"):
            strict.subscribe(q.ReadEntries(1, 2), TERMINAL)
        pit(Dismiss("ada", "Left"), "mia")
        assert answered(q.ReportShift(), "ada") == "dismissed"
