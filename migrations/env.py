"""Runs inside the caller's transaction, so a migration is all or nothing on both databases."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=False)
context.run_migrations()
