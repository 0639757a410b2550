from typing import Annotated, cast

from cli.app.arguments import Reason, StaffName, option
from cli.app.options import KEYED, SIGNED
from cli.app.reply import Reply, keep_the_code
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.credentials import pin_variable
from cli.client.session import Session
from cli.importers.dates import AN_END, read_date
from engine.commands.staff import (
    ChangePin,
    ChangeRole,
    ChangeStaffDetails,
    Dismiss,
    EraseStaffDetails,
    Hire,
    RecoverPin,
    ResetPin,
)
from engine.refusal import Refusal, listed, quoted
from engine.streams.staff import ROLES, Role
from ledger.api.credentials import RecoveryCode
from ledger.api.details import Details
from ledger.api.requests import Private
from ledger.api.results.receipts import RecoveryReceipt
from ledger.reports.staff import ListStaff, ShowStaff

NEW_PIN = "PITBOOK_NEW_PIN"


Roles = Annotated[list[str], option("--role", "ROLE", f"{', '.join(ROLES)}. Repeat it for someone with several.")]
FullName = Annotated[str | None, option("--full-name", "NAME", "Their full name, for paper. It can be erased.")]
Licence = Annotated[str | None, option("--licence", "NUMBER", "Their gaming licence's number.")]
Expires = Annotated[str | None, option("--expires", "DATE", "The licence's last day, such as 2031-12-31.")]


def _details(name: str, full_name: str | None, licence: str | None, expires: str | None) -> Private:
    return Private(details={name: Details(name=full_name, licence=licence, licence_expires=read_date(expires, AN_END))})


def _roles(typed: list[str]) -> tuple[Role, tuple[Role, ...]]:
    """The first, and the further ones."""
    first, *also = (_role(word.strip()) for each in typed for word in each.split(","))
    return first, tuple(also)


def _role(typed: str) -> Role:
    for role in ROLES:
        if role == typed.lower():
            return role
    raise Refusal("usage", f"There is no role {quoted(typed)}. The roles are {listed(ROLES)}.")


@verb("staff add bob --role boss --as mia", "staff add bea --role boss --role dealer --as mia", takes=SIGNED)
def add(
    session: Session,
    name: StaffName,
    roles: Roles,
    full_name: FullName = None,
    licence: Licence = None,
    expires: Expires = None,
) -> Reply:
    """Add someone to the staff. For a manager; the newcomer chooses a PIN."""
    private = _details(name, full_name, licence, expires)
    return Reply.recorded(session.record(Hire(name, *_roles(roles)), private, new_pin=[pin_variable(name)]))


@verb('staff edit dan --full-name "Dan Example" --licence D-1042 --expires 2031-12-31 --as mia', takes=SIGNED)
def edit(
    session: Session, name: StaffName, full_name: FullName = None, licence: Licence = None, expires: Expires = None
) -> Reply:
    """Record someone's full name, or a new licence. For a manager. What you leave out stays as it is."""
    if (full_name, licence, expires) == (None, None, None):
        raise Refusal("usage", "Give --full-name, --licence or --expires.")
    return Reply.recorded(session.record(ChangeStaffDetails(name), _details(name, full_name, licence, expires)))


@verb("staff role dan --role boss --as mia", "staff role bob --role boss --role runner --as mia", takes=SIGNED)
def role(session: Session, name: StaffName, roles: Roles) -> Reply:
    """Change someone's roles to these. For a manager. Whoever has several still signs each thing in one place only."""
    return Reply.recorded(session.record(ChangeRole(name, *_roles(roles))))


@verb('staff dismiss dan --reason "Left the company" --as mia', takes=SIGNED)
def dismiss(session: Session, name: StaffName, reason: Reason) -> Reply:
    """End someone's right to act and sign, at once and on every terminal. For a manager."""
    return Reply.recorded(session.record(Dismiss(name, reason)))


@verb("staff erase dan --as mia", takes=SIGNED)
def erase(session: Session, name: StaffName) -> Reply:
    """Erase for good the full name and the licence of someone who was dismissed. For a manager."""
    return Reply.recorded(session.record(EraseStaffDetails(name)))


@verb("staff pin --as bob", takes=KEYED)
def pin(session: Session) -> Reply:
    """Change your own PIN. A script gives the new one in PITBOOK_NEW_PIN."""
    name = session.actor
    return Reply.recorded(session.record_in_person(ChangePin(), name, lambda: session.pin(name), new_pin=[NEW_PIN]))


@verb("staff reset-pin dan --sign bob --as mia", takes=SIGNED)
def reset_pin(session: Session, name: StaffName) -> Reply:
    """Give someone a new PIN, and end their lock-out. For a manager and a second signer."""
    return Reply.recorded(session.record(ResetPin(name), new_pin=[NEW_PIN, pin_variable(name)]))


@verb("staff recover mia", takes=KEYED)
def recover(session: Session, name: StaffName) -> Reply:
    """Reset a manager's PIN with the recovery code, and get the next code.

    A script gives them in PITBOOK_RECOVERY_CODE and PITBOOK_NEW_PIN.
    """

    def code() -> RecoveryCode:
        return RecoveryCode(name, session.secret("The recovery code", "PITBOOK_RECOVERY_CODE"))

    receipt = session.record_in_person(RecoverPin(), name, code, new_pin=[NEW_PIN, pin_variable(name)])
    return Reply.recorded(receipt, keep_the_code(cast(RecoveryReceipt, receipt).recovery_code))


@verb("staff list")
def list_staff(session: Session) -> Reply:
    """List the staff."""
    return listing(session, ListStaff())


@verb("staff show dan")
def show(session: Session, name: StaffName) -> Reply:
    """Show one of the staff: what they may do, and their record."""
    return listing(session, ShowStaff(name))
