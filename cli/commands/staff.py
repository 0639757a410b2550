from typing import Annotated

from cli.app.arguments import Reason, StaffName, argument, option
from cli.app.options import keyed, writes
from cli.app.reply import Reply, keep_the_code
from cli.client import credentials as terminal
from cli.client.session import Podium
from engine.commands.staff import ChangePin, ChangeRole, Dismiss, Hire, LogIn, LogOut, ResetPin
from engine.streams.staff import ROLES, Role
from ledger.auth import identity, pins
from ledger.service.writer import Proof, Request

NEW_PIN = "PITBOOK_NEW_PIN"
RoleOption = Annotated[Role, option("--role", "ROLE", f"{', '.join(ROLES)}.", case_sensitive=False)]


@writes("staff add bob --role boss --as mia")
def add(podium: Podium, name: StaffName, role: RoleOption) -> Reply:
    """Add someone to the staff. For a manager; the newcomer chooses a PIN."""
    return Reply.recorded(podium.record(Hire(name, role), podium.with_new_pin(name, terminal.pin_variable(name))))


@writes("staff role dan --role boss --as mia")
def role(podium: Podium, name: StaffName, role: RoleOption) -> Reply:
    """Change someone's role. For a manager."""
    return Reply.recorded(podium.record(ChangeRole(name, role)))


@writes('staff dismiss dan --reason "Left the company" --as mia')
def dismiss(podium: Podium, name: StaffName, reason: Reason) -> Reply:
    """End someone's right to act and sign, at once and on every terminal. For a manager."""
    return Reply.recorded(podium.record(Dismiss(name, reason)))


@keyed("staff pin --as bob")
def pin(podium: Podium) -> Reply:
    """Change your own PIN. A script gives the new one in PITBOOK_NEW_PIN."""
    if first := podium.ledger.repeat(podium.request(ChangePin(), [podium.actor])):
        return Reply.recorded(first)
    # A login is not enough: a terminal left open must not give a PIN away.
    proof = podium.prove(podium.actor)
    private = podium.with_new_pin(proof.name, NEW_PIN)()
    return Reply.recorded(podium.ledger.record(Request(ChangePin(), proof, key=podium.options.key, private=private)))


@writes("staff reset-pin dan --sign bob --as mia")
def reset_pin(podium: Podium, name: StaffName) -> Reply:
    """Give someone a new PIN, and end their lock-out. For a manager and a second signer."""
    return Reply.recorded(
        podium.record(ResetPin(name), podium.with_new_pin(name, NEW_PIN, terminal.pin_variable(name)))
    )


@keyed("staff recover mia")
def recover(podium: Podium, name: StaffName) -> Reply:
    """Reset a manager's PIN with the recovery code, and get the next code.

    A script gives them in PITBOOK_RECOVERY_CODE and PITBOOK_NEW_PIN.
    """
    podium.doing.actor = name
    code = podium.secret("The recovery code", "PITBOOK_RECOVERY_CODE")
    answer = identity.recover(
        podium.ledger,
        name,
        code,
        lambda: podium.new_pin(name, NEW_PIN, terminal.pin_variable(name)),
        podium.options.key,
    )
    return Reply.recorded(answer, keep_the_code(answer["recovery_code"]))


@keyed("login bob")
def login(podium: Podium, name: Annotated[str | None, argument("NAME", "Who. Default: --as.")] = None) -> Reply:
    """Give your PIN once, and act on this terminal without --as until the login expires."""
    proof, token = podium.prove(name or podium.actor), pins.new_token()
    podium.doing.actor = proof.name
    answer = podium.ledger.record(Request(LogIn(pins.login_of(token)), proof, key=podium.options.key))
    if identity.resume(podium.ledger, proof.name, token):
        podium.login.write(proof.name, token)
    return Reply.recorded(answer | {"name": proof.name})


@keyed("logout")
def logout(podium: Podium) -> Reply:
    """End this terminal's login."""
    login = podium.login.read()
    if login is None:
        return Reply.recorded({"position": None, "message": "Nobody is logged in on this terminal.", "warnings": []})
    podium.login.remove()
    podium.forget_pins()
    podium.doing.actor, token = login
    request = Request(LogOut(pins.login_of(token)), Proof(login[0]), key=podium.options.key)
    return Reply.recorded(podium.ledger.record(request))
