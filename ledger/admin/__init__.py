"""Looking after a database: backups, copies, upgrades, lookups and check-ups."""
