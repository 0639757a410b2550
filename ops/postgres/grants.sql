-- Run as pitbook_owner after `pitbook init`, `restore`, `copy` or `db upgrade`. It is safe to run again.

BEGIN;

REVOKE ALL ON ALL TABLES IN SCHEMA public FROM PUBLIC, pitbook_terminal, pitbook_auditor, pitbook_backup;

GRANT SELECT ON ALL TABLES IN SCHEMA public TO pitbook_terminal, pitbook_backup;
GRANT INSERT ON entries, requests TO pitbook_terminal;
GRANT INSERT, UPDATE ON lookups, pins, patron_details TO pitbook_terminal;

-- By name, so that a table of a later release stays closed to auditors until someone has thought about it.
GRANT SELECT ON entries, events, lookups, requests, patron_details, alembic_version TO pitbook_auditor;

-- A backup from release 1.0.0 lacks these until `db upgrade`.
DO $$
BEGIN
    IF to_regclass('signed_heads') IS NOT NULL THEN
        GRANT INSERT, DELETE ON retries TO pitbook_terminal;
        GRANT INSERT, UPDATE ON signed_heads TO pitbook_terminal;
        GRANT SELECT ON signed_heads TO pitbook_auditor;
    END IF;
END
$$;

COMMIT;
