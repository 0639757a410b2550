-- Run as a superuser, in the database that will hold the casino. It is safe to run again.
--
--   pitbook_owner      creates, restores, upgrades and rebuilds. No terminal ever has its password
--   pitbook_terminal   records, as Pitbook's server or as a direct terminal. It cannot change the log or its guards
--   pitbook_auditor    reads everything but the PIN hashes
--   pitbook_backup     reads everything
--
-- The last three are groups. Give each machine and each auditor a login of its own:
--
--   CREATE ROLE podium1 LOGIN IN ROLE pitbook_terminal;
--   \password podium1

BEGIN;

DO $$
DECLARE
    name text;
    lock regprocedure;
BEGIN
    FOREACH name IN ARRAY ARRAY['pitbook_owner', 'pitbook_terminal', 'pitbook_auditor', 'pitbook_backup'] LOOP
        IF to_regrole(name) IS NULL THEN
            EXECUTE format('CREATE ROLE %I', name);
        END IF;
    END LOOP;

    EXECUTE format('REVOKE ALL ON DATABASE %I FROM PUBLIC', current_database());
    EXECUTE format(
        'GRANT CONNECT ON DATABASE %I TO pitbook_owner, pitbook_terminal, pitbook_auditor, pitbook_backup',
        current_database()
    );

    -- Anyone may take an advisory lock unless told otherwise, and whoever holds the write lock stops the pit.
    FOR lock IN SELECT oid FROM pg_proc WHERE proname ~ '^pg_(try_)?advisory_(xact_)?lock' LOOP
        EXECUTE format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', lock);
    END LOOP;
END
$$;

ALTER ROLE pitbook_owner LOGIN;
GRANT EXECUTE ON FUNCTION pg_advisory_xact_lock(bigint) TO pitbook_owner, pitbook_terminal;

ALTER SCHEMA public OWNER TO pitbook_owner;
REVOKE ALL ON SCHEMA public FROM PUBLIC;
GRANT USAGE ON SCHEMA public TO pitbook_terminal, pitbook_auditor, pitbook_backup;

COMMIT;
