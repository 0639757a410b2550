"""The judgements that a command rests on. They are slow, so they are made before the write lock is taken."""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from engine.commands.audit import Explain, SignOff
from engine.commands.command import Command
from engine.commands.tape import SampleTape
from engine.givens import Givens
from engine.refusal import Refusal
from ledger.state.present import Present
from ledger.state.snapshot import Snapshot


class Judgement(Struct, frozen=True):
    givens: Givens
    position: int = 0
    rests_on: tuple[str, ...] = ()
    """The streams that must not have changed since that position."""

    def check_it_holds(self, pit: Present) -> None:
        if any(pit.slot(stream).position > self.position for stream in self.rests_on):
            raise Refusal("database-busy", "One of these tables was corrected this very moment. Try again.")


def needs_judgement(command: Command) -> bool:
    return isinstance(command, Explain | SignOff | SampleTape)


def judgement_for(pit: Snapshot, command: Command, givens: Givens, luck: Random) -> Judgement:
    if isinstance(command, SampleTape):
        from ledger.analysis.tape.drawing import draw

        return Judgement(replace(givens, lot=draw(pit, command.shifts(pit), command.size, luck)))
    if not isinstance(command, Explain | SignOff):
        return Judgement(givens)
    from ledger.analysis.concerns import concerns

    shifts = command.shifts(pit)
    found = [replace(each, detail="") for shift in shifts for each in concerns(pit, shift)]
    if isinstance(command, Explain):
        return Judgement(replace(givens, concerns=tuple(each for each in found if command.means(each, pit))))
    tables = tuple(stream for shift in shifts for stream in shift.openings)
    return Judgement(replace(givens, concerns=tuple(found)), pit.position, tables)
