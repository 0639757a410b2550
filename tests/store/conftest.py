from tests.postgres import cluster, database, fresh, kind  # noqa: F401
