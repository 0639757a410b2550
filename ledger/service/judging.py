"""The judgements that a command rests on. They are slow, so they are made before the write lock is taken."""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from engine.commands.alerts import AnswerAlert
from engine.commands.audit import Confirm, Explain, SignOff
from engine.commands.command import Command
from engine.commands.tape import SampleTape
from engine.givens import Givens
from engine.refusal import Refusal
from engine.streams import floor, sample
from ledger.reports.alerts import open_alerts
from ledger.state.present import Present
from ledger.state.snapshot import Snapshot


class Judgement(Struct, frozen=True):
    givens: Givens
    position: int = 0
    rests_on: tuple[str, ...] = ()
    """The streams that must not have changed since that position."""

    def check_it_holds(self, pit: Present) -> None:
        if any(pit.slot(stream).position > self.position for stream in self.rests_on):
            raise Refusal("database-busy", "What this rests on changed this very moment. Try again.")


def needs_judgement(command: Command) -> bool:
    return isinstance(command, Explain | SignOff | Confirm | SampleTape | AnswerAlert)


def judgement_for(pit: Snapshot, command: Command, givens: Givens, luck: Random) -> Judgement:
    if isinstance(command, AnswerAlert):
        found = next((each.alert for each in open_alerts(pit) if each.number == command.alert), None)
        return Judgement(replace(givens, alert=found))
    if isinstance(command, SampleTape):
        from ledger.analysis.suspicion import boosts_for
        from ledger.analysis.tape.drawing import draw

        shifts = command.shifts(pit)
        return Judgement(replace(givens, lot=draw(pit, shifts, command.size, boosts_for(pit, shifts[0]), luck)))
    if not isinstance(command, Explain | SignOff | Confirm):
        return Judgement(givens)
    # NumPy would slow every start.
    from ledger.analysis.concerns import concerns, in_view, reviews_through
    from ledger.analysis.grounds.inquiry import Inquiry
    from ledger.analysis.grounds.word import unconfirmed

    if isinstance(command, Confirm):
        word = unconfirmed(Inquiry(pit, pit.shift())).to_confirm(pit.person(command.name).name)
        return Judgement(replace(givens, word=word), pit.position, (floor.NAME,))
    shifts = [shift for shift in command.shifts(pit) if not shift.signed_off]
    if isinstance(command, Explain):
        every = [each for shift in shifts if command.is_of_concerns for each in concerns(pit, shift)]
        return Judgement(replace(givens, concerns=tuple(each for each in every if command.means(each, pit))))
    if shifts:
        shown = tuple(each for shift in shifts for each in concerns(pit, shift))
        givens = replace(givens, concerns=shown, in_view=in_view(pit, shifts), reviewed=reviews_through(pit, shifts))
    streams = [stream for shift in shifts for stream in (*shift.openings, sample.stream(shift.name))]
    return Judgement(givens, pit.position, tuple(streams))
