"""What stands before every page: the host's own name, the same site, a device that was let in, and strict headers."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cli.web.hosts import Host
from engine.refusal import Refusal

JOIN = "/join/"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_DEVICE_DAYS = 400
"""No browser keeps a cookie for longer. Each unlocking renews it."""
_STATUSES = {"not-enrolled": 403, "bad-token": 403, "not-permitted": 403, "too-many-requests": 429}


def cookie(request: Request, name: str) -> str:
    return request.cookies.get(_named(request, name), "")


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    """A device's outlasts the browser's session, and a person's does not."""
    lasts = _DEVICE_DAYS * 86_400 if name == "device" else None
    secure = request.url.scheme == "https"
    response.set_cookie(_named(request, name), value, lasts, secure=secure, httponly=True, samesite="strict")


def _named(request: Request, name: str) -> str:
    """A browser shares its cookies between all the ports of a host."""
    prefix = "__Host-" if request.url.scheme == "https" else ""
    return f"{prefix}pitbook-{name}-{request.url.port or 0}"


def peer_of(request: Request) -> str:
    return request.client.host if request.client else ""


class Admission:
    def __init__(self, app: ASGIApp, host: Host) -> None:
        self._app, self._host = app, host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            answers = await self._let_in(Request(scope))
        except Refusal as refusal:
            answers = PlainTextResponse(refusal.message, _STATUSES.get(refusal.code, 503))
        await answers(scope, receive, with_headers)

    async def _let_in(self, request: Request) -> ASGIApp:
        self._check_where_from(request)
        if request.scope["path"].startswith(JOIN) and request.method == "GET":
            return await self._joined(request)
        request.state.terminal = await self._host.terminal(cookie(request, "device"), peer_of(request))
        return self._app

    def _check_where_from(self, request: Request) -> None:
        """Another site may point its own name at this address, or send a form here."""
        called = request.headers.get("Host", "")
        try:
            place = urlsplit(f"//{called}")
            is_its_own = place.port != 0 and place.netloc == called and self._host.is_called(place.hostname or "")
        except ValueError:
            is_its_own = False
        if not is_its_own or "@" in called:
            raise Refusal("not-permitted", "Pitbook does not answer to that name.")
        origin = f"{self._host.scheme}://{called}"
        site = request.headers.get("Sec-Fetch-Site", "none")
        if site not in ("same-origin", "none") or request.headers.get("Origin", origin) != origin:
            raise Refusal("not-permitted", "Pitbook takes no request from another site. Type its address.")

    async def _joined(self, request: Request) -> Response:
        response = RedirectResponse("/", 303)
        try:
            secret = await self._host.join(request.scope["path"].removeprefix(JOIN), peer_of(request))
        except Refusal as refusal:
            # Whoever used the link may well open it again.
            try:
                await self._host.terminal(cookie(request, "device"), peer_of(request))
            except Refusal:
                raise refusal from None
        else:
            set_cookie(request, response, "device", secret)
        return response
