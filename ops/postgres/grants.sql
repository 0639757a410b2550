-- Run as pitbook_owner after `pitbook init`, `restore`, `copy` or `db upgrade`. It is safe to run again.

BEGIN;

REVOKE ALL ON ALL TABLES IN SCHEMA public FROM PUBLIC, pitbook_terminal, pitbook_auditor, pitbook_backup;

GRANT SELECT ON ALL TABLES IN SCHEMA public TO pitbook_terminal, pitbook_backup;
GRANT INSERT ON entries, requests TO pitbook_terminal;
GRANT INSERT, UPDATE ON lookups, pins TO pitbook_terminal;

-- By name, so that a table of a later release stays closed to auditors until someone has thought about it.
GRANT SELECT ON entries, events, lookups, requests, alembic_version TO pitbook_auditor;

-- An earlier release's backup has other tables, until `db upgrade`.
DO $$
DECLARE
    details regclass := coalesce(to_regclass('details'), to_regclass('patron_details'));
BEGIN
    EXECUTE 'GRANT INSERT, UPDATE ON ' || details || ' TO pitbook_terminal';
    EXECUTE 'GRANT SELECT ON ' || details || ' TO pitbook_auditor';
    IF to_regclass('signed_heads') IS NOT NULL THEN
        GRANT INSERT, DELETE ON retries TO pitbook_terminal;
        GRANT INSERT, UPDATE ON signed_heads TO pitbook_terminal;
        GRANT SELECT ON signed_heads TO pitbook_auditor;
    END IF;
END
$$;

COMMIT;
