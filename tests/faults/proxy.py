"""A wire between one terminal and the test's server, which fails on cue."""

import select
import socket
import threading
from contextlib import suppress

from sqlalchemy import make_url


class Proxy:
    """`fail` arms it once. At the first bytes from the terminal that hold the cue, it does one of these:

    cut-before   drops them, and cuts both ends
    cut-after    passes them on, waits for the server's answer, drops that, and cuts both ends
    vanish       drops them, and cuts the terminal's end only: the server hears nothing more
    stall        passes them on, and then nothing until `resume` is set
    stall-within passes them on up to the cue, and the rest when `resume` is set
    """

    def __init__(self, database):
        url = make_url(database)
        self.server = url.host, url.port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.set(port=self.listener.getsockname()[1]).render_as_string(hide_password=False)
        self.cue = self.how = self.then = None
        self.down = self.stays_down = False
        self.fired, self.resume, self.closing = threading.Event(), threading.Event(), threading.Event()
        self.thread = threading.Thread(target=self._accept, daemon=True)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.resume.set()
        self.thread.join()
        self.listener.close()

    def fail(self, how, cue, *, after=None, stays_down=False):
        """With `after`, the cue counts only once those bytes have passed."""
        self.how, self.stays_down = how, stays_down
        self.cue, self.then = (after, cue) if after else (cue, None)

    def _accept(self):
        while not self.closing.is_set():
            if select.select([self.listener], [], [], 0.05)[0]:
                threading.Thread(target=self._carry, args=(self.listener.accept()[0],), daemon=True).start()

    def _carry(self, terminal):
        with suppress(OSError), terminal, socket.create_connection(self.server) as server:
            for end in (terminal, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self.down and not self.closing.is_set():
                for end in select.select([terminal, server], [], [], 0.05)[0]:
                    if not (data := end.recv(65536)):
                        return
                    if end is terminal and self.then and self.cue in data:
                        self.cue, self.then = self.then, None
                    if end is server or not self.cue or self.cue not in data:
                        (server if end is terminal else terminal).sendall(data)
                    elif not self._survives(data, terminal, server):
                        return

    def _survives(self, data, terminal, server):
        cut = data.index(self.cue) if self.how == "stall-within" else len(data)
        self.cue, self.down = None, self.stays_down
        if self.how in ("cut-after", "stall", "stall-within"):
            server.sendall(data[:cut])
        if self.how == "cut-after":
            server.recv(65536)
        if self.how == "vanish":
            terminal.shutdown(socket.SHUT_RDWR)
        self.fired.set()
        if self.how in ("vanish", "stall", "stall-within"):
            self.resume.wait()
        if self.how == "stall-within":
            server.sendall(data[cut:])
        return self.how.startswith("stall")
