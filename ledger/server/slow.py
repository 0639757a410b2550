"""An answer that may be long in coming, and large."""

import asyncio
from collections.abc import AsyncIterator, Coroutine

import msgspec
from starlette.requests import Request as Http
from starlette.responses import Response, StreamingResponse

from engine.refusal import Refusal
from ledger.api import wire
from ledger.server.problems import noted, problem

PULSE_SECONDS = 5
_CHUNK = 2**18

Work = Coroutine[None, None, bytes]


async def while_connected(http: Http, work: Work) -> bytes:
    """Once the body has been read, all that can come is word that the client has gone."""
    working, gone = asyncio.create_task(work), asyncio.ensure_future(http.receive())
    try:
        await asyncio.wait([working, gone], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Refusal("usage", "The terminal did not wait for its answer.")
        return working.result()
    finally:
        working.cancel()
        gone.cancel()


async def response(http: Http, work: Work) -> Response:
    """Pitbook's own client takes silence for a dead link, so it gets spaces while it waits.

    The status has to go before them. Other programs would rather have the true one.
    """
    working = asyncio.create_task(work)
    if wire.CLIENT in http.headers and not await _ends_soon(working):
        return StreamingResponse(_after_spaces(working), media_type="application/json")
    result = await working
    return StreamingResponse(_in_chunks(result), 200, {"Content-Length": str(len(result))}, "application/json")


async def _ends_soon(working: asyncio.Task[bytes]) -> bool:
    await asyncio.wait([working], timeout=PULSE_SECONDS)
    return working.done()


async def _after_spaces(working: asyncio.Task[bytes]) -> AsyncIterator[bytes]:
    try:
        while not await _ends_soon(working):
            yield b" "
        result = working.result()
    except Exception as error:
        result = wire.LATE_REFUSAL + msgspec.json.encode(problem(noted(error, "/v1/queries")))
    finally:
        working.cancel()
    async for chunk in _in_chunks(result):
        yield chunk


async def _in_chunks(result: bytes) -> AsyncIterator[bytes]:
    """Encrypting a large report all at once would hold up everyone."""
    for start in range(0, len(result), _CHUNK):
        yield result[start : start + _CHUNK]
        await asyncio.sleep(0)
