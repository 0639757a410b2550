"""Whatever is tested on a casino here is tested twice: on its database, and through a server."""

from collections import Counter

import pytest


@pytest.fixture(params=["direct", "server"])
def client(request):
    return request.param


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a test's many cases, `make test` sends only the first two through a server."""
    seen = Counter()
    for item in items:
        if hasattr(item, "callspec") and item.callspec.params.get("client") == "server":
            seen[item.function] += 1
            if seen[item.function] > 2:
                item.add_marker(pytest.mark.long)
