-- Run as pitbook_owner after `pitbook init`, `restore`, `copy` or `db upgrade`. It is safe to run again.

BEGIN;

REVOKE ALL ON ALL TABLES IN SCHEMA public FROM PUBLIC, pitbook_terminal, pitbook_auditor, pitbook_backup;

GRANT SELECT ON ALL TABLES IN SCHEMA public TO pitbook_terminal, pitbook_backup;
GRANT INSERT ON entries, requests TO pitbook_terminal;
GRANT INSERT, DELETE ON retries TO pitbook_terminal;
GRANT INSERT, UPDATE ON lookups, pins, patron_details, signed_heads TO pitbook_terminal;

-- By name, so that a table of a later release stays closed to auditors until someone has thought about it.
GRANT SELECT ON entries, events, lookups, requests, patron_details, signed_heads, alembic_version TO pitbook_auditor;

COMMIT;
