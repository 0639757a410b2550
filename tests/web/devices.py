"""A browser with no script and no pictures, for what can be tested without a real one."""

import re
import ssl
from html import unescape
from http.client import HTTPConnection, HTTPSConnection
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from tests.floor import PIN


class Clock:
    seconds = 0.0

    def __call__(self):
        return self.seconds


class Seen(NamedTuple):
    status: int
    headers: dict
    html: str
    path: str

    @property
    def text(self):
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", self.html)).split())

    @property
    def hidden(self):
        """The hidden fields of the page's last form."""
        form = self.html.rpartition("<form")[2]
        return {name: unescape(value) for name, value in re.findall(r'type="hidden" name="(.+?)" value="(.*?)"', form)}

    @property
    def blamed(self):
        """The field that is marked as wrong."""
        return re.findall(r'<(?:input|select)[^>]* name="([^"]+)"[^>]* aria-invalid', self.html)

    @property
    def links(self):
        return [unescape(each) for each in re.findall(r'<a [^>]*href="(/[^"]*)"', self.html)]


def link_for(casino, origin, name="tablet1", options=""):
    return f"{origin}/join/{quote(casino(f'terminal add {name} {options} --as mia')['token'], safe='')}"


class Device:
    def __init__(self, origin):
        self.place, self.cookies = urlsplit(origin), {}

    def connection(self):
        if self.place.scheme == "http":
            return HTTPConnection(self.place.hostname, self.place.port, timeout=30)
        # The certificate has tests of its own.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return HTTPSConnection("127.0.0.1", self.place.port, timeout=30, context=context)

    def request(self, path, posted=None, **headers):
        connection, cookies = self.connection(), "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        sent = {"Host": self.place.netloc, "Cookie": cookies} | {
            name.replace("_", "-"): it for name, it in headers.items()
        }
        connection.request("GET" if posted is None else "POST", path, posted and urlencode(posted), sent)
        return connection

    def open(self, path, posted=None, **headers):
        """Follows each redirect."""
        path = path.removeprefix(self.place.geturl())
        connection = self.request(path, posted, **headers)
        response = connection.getresponse()
        for cookie in response.headers.get_all("Set-Cookie", ()):
            self.cookies |= {name: each.coded_value for name, each in SimpleCookie(cookie).items()}
        body = response.read().decode(errors="replace")
        connection.close()
        if response.status == 303:
            return self.open(response.headers["Location"])
        return Seen(response.status, {name.lower(): value for name, value in response.headers.items()}, body, path)

    def unlock(self, name):
        return self.open("/unlock", {"name": name, "pin": PIN})

    def send(self, form, *signers, **typed):
        """Fill in a form, which is a path or a page that was opened before."""
        form = self.open(form) if isinstance(form, str) else form
        signed = {}
        for number, name in enumerate(signers):
            signed |= {f"signer.{number}": name, f"pin.{number}": PIN}
        return self.open(form.path, form.hidden | signed | typed)
