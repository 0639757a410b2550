"""${message}"""

import sqlalchemy as sa
from alembic import op

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
    # Never use batch mode on `entries`: on SQLite it drops the guards without a word.
    ${upgrades if upgrades else "pass"}
