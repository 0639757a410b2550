from tests.postgres import fresh  # noqa: F401
