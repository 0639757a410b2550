from typing import Annotated

from cli.app.arguments import Reason, ShiftOption, TableName, number, option
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from engine.commands.drop import BoxCount, CountBoxes, RecountBox

Cash = Annotated[str, option("--cash", "AMOUNT", "All the cash in the box.")]


@writes("drop count BJ1 --cash 9000 --sign cole --as cora", late=True)
def count(podium: Podium, table: TableName, cash: Cash, shift: ShiftOption = None) -> Reply:
    """Count a table's oldest uncounted box, after its close or roll. Two counters sign."""
    return Reply.recorded(podium.record(CountBoxes((BoxCount(table, podium.amount(cash), shift),))))


@writes('drop recount BJ1 --cash 9100 --reason "A note was stuck in the box" --sign cole --as cora')
def recount(
    podium: Podium,
    table: TableName,
    cash: Cash,
    reason: Reason,
    shift: ShiftOption = None,
    opening: Annotated[
        int | None, number("--opening", "N", "Which box, if the table reopened within the shift.")
    ] = None,
) -> Reply:
    """Mend the count of a table's latest counted box. Two counters sign, and a manager if the change is large."""
    return Reply.recorded(podium.record(RecountBox(table, podium.amount(cash), reason, shift, opening)))
