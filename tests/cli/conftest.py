"""Whatever is tested on a casino here is tested twice: on its database, and through a server."""

import pytest


@pytest.fixture(params=["direct", "server"])
def client(request):
    return request.param
