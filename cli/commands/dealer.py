from typing import Annotated

from cli.app.arguments import argument
from cli.app.options import LATE
from cli.app.reply import Reply
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.tables import RotateDealers
from engine.refusal import Refusal, quoted


@verb("dealer rotate BJ1=eve BJ2=dan --as bob", takes=LATE)
def rotate(
    session: Session, posts: Annotated[list[str], argument("TABLE=DEALER...", "Each table's next dealer.")]
) -> Reply:
    """Change the dealers of one table or several, in one step. Whoever is left without a table is on a break."""
    pairs = [post.partition("=")[::2] for post in posts]
    for post, pair in zip(posts, pairs, strict=True):
        if not all(pair):
            raise Refusal("usage", f"{quoted(post)} is not a table and a dealer. Write it like BJ1=eve.")
    return Reply.recorded(session.record(RotateDealers(tuple(pairs))))
