"""The server's keys and certificates. They are in a folder on its machine, and never in the database."""

import os
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import cast

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import CertificatePublicKeyTypes as PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key

from engine.refusal import Facts, Refusal, listed
from engine.streams.casino import ServerKeys
from ledger.admin import key_folder as files
from ledger.api import private_files
from ledger.api.wire import fingerprint
from ledger.audit.seal import signing_key
from ledger.server import authority, hosts
from ledger.state import clock
from ledger.state.source import Source


class Served:
    """A certificate and its key, ready for connections."""

    def __init__(self, certificate: Path, key: Path) -> None:
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(certificate, key, password="")
        self.chain = _read(certificate)
        self.certificate = self.chain[0]
        self.names = authority.names_in(self.certificate)
        self.fingerprint = fingerprint(self.certificate.public_bytes(Encoding.DER))


class Keys:
    def __init__(self, folder: Path, names: Sequence[str] = (), listen: str = "localhost") -> None:
        """Whatever the folder lacks is made. It must certify `names`, and a new authority is for `listen` too."""
        self.folder, self.certificate, self.tls_key = folder, folder / files.TLS_CERTIFICATE, folder / files.TLS_KEY
        self._renewals = folder / files.RENEWALS
        self.replaced_the_authority = False
        self.for_browsers = self._for_browsers()
        needed = [name for name in names if not self.is_for_browsers(name)]
        with self._using():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            had = Served(self.certificate, self.tls_key).certificate if self.certificate.exists() else None
            # A casino's own is never replaced, and a folder that is mounted read-only serves what it has.
            if had is None or (_is_pitbooks(had) and os.access(folder, os.W_OK)):
                self._provide(needed, hosts.reaching(listen))
            self.pinned = Served(self.certificate, self.tls_key)
            self.signing, _ = signing_key(folder / files.SIGNING_KEY)
        self.public = ServerKeys(self.pinned.fingerprint, self.signing.public_key().public_bytes_raw().hex())
        if lacking := [name for name in needed if not hosts.is_among(name, self.names)]:
            raise Refusal(
                "bad-key",
                f"{self.certificate} is not for {listed(lacking)}, and Pitbook may not replace it. Choose a name that "
                f"it has, or put a certificate for browsers beside it, as {files.BROWSER_CERTIFICATE}.",
            )

    @property
    def names(self) -> tuple[str, ...]:
        """The hosts and addresses that the served certificates are for, in lower case. A wildcard stays `*.example`."""
        return (*(self.for_browsers.names if self.for_browsers else ()), *self.pinned.names)

    @property
    def authority(self) -> Path | None:
        """The certificate to install on each tablet, unless the server's is the casino's own."""
        return self.folder / files.AUTHORITY if authority.is_local(self.pinned.certificate) else None

    def is_for_browsers(self, host: str) -> bool:
        """A browser tells the server which name it wants, but never which address."""
        names = self.for_browsers.names if self.for_browsers else ()
        return not hosts.is_an_address(host) and hosts.is_among(host, names)

    def choose(self, connection: ssl.SSLObject | ssl.SSLSocket, host: str | None, _: object) -> None:
        """The certificate for a new connection. A terminal names no host, so it always gets the key that it pinned."""
        for_browsers = self.for_browsers if self.is_for_browsers((host or "").lower()) else None
        connection.context = (for_browsers or self.pinned).context

    def renew(self, now: datetime) -> None:
        """Take up the certificate that is due, or those that the casino has put there. A refusal keeps the last."""
        with self._using():
            if authority.is_local(_read(self.certificate)[0]) and self._renewals.exists():
                self._put_out(now)
            pinned = Served(self.certificate, self.tls_key)
        if pinned.fingerprint != self.public.tls:
            raise Refusal("other-keys", f"{self.tls_key} is not the key that terminals have pinned.", Facts("rekey"))
        self.pinned = pinned
        self.for_browsers = self._for_browsers()

    def _for_browsers(self) -> Served | None:
        certificate = self.folder / files.BROWSER_CERTIFICATE
        with self._using(f"{files.BROWSER_CERTIFICATE} needs its {files.BROWSER_KEY}, both"):
            return Served(certificate, self.folder / files.BROWSER_KEY) if certificate.exists() else None

    def _provide(self, needed: list[str], listening: list[str]) -> None:
        """Every tablet must install a new authority, so a change in the machine's own names does not make one."""
        key, now = self._public_key(), clock.now()
        last = _read(self._renewals)[-1] if self._renewals.exists() else None
        had = authority.names_in(last) if last else ()
        if last is None or last.public_key() != key or not set(needed) <= set(had):
            names = list(dict.fromkeys([*needed, *had, *listening, *hosts.of_this_machine()]))
            self.replaced_the_authority = (self.folder / files.AUTHORITY).exists()
            if last:
                private_files.write(self.folder / files.FORMER_RENEWALS, self._renewals.read_bytes(), replace=True)
            _write(self._renewals, authority.renewals(key, names, now))
        self._put_out(now)

    def _public_key(self) -> PublicKey:
        if not self.tls_key.exists():
            key = ec.generate_private_key(ec.SECP256R1())
            pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
            private_files.write(self.tls_key, pem, replace=False)
        return cast(PublicKey, load_pem_private_key(self.tls_key.read_bytes(), None).public_key())

    def _put_out(self, now: datetime) -> None:
        """The authority follows the certificate, so a program that trusts a copy of that file outlasts a renewal."""
        signer, *certificates = _read(self._renewals)
        _write(self.folder / files.AUTHORITY, [signer])
        _write(self.certificate, [authority.due(certificates, now), signer])

    @contextmanager
    def _using(self, needs: str = "It needs tls.crt, its tls.key, and signing.key, all") -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, TypeError, IndexError, Refusal) as error:
            why = getattr(error, "strerror", None) or "one of them cannot be read"
            if isinstance(error, ssl.SSLError):
                why = "the certificate and its key cannot be read, or do not belong together"
            raise Refusal(
                "bad-key",
                f"The server's keys in {self.folder} cannot be used: {why}. {needs} in PEM with no passphrase. "
                "PITBOOK_SERVER_KEYS names another folder.",
            ) from None


def _is_pitbooks(certificate: x509.Certificate) -> bool:
    return authority.is_local(certificate) or authority.is_of_release_1_1(certificate)


def _read(file: Path) -> list[x509.Certificate]:
    return x509.load_pem_x509_certificates(file.read_bytes())


def _write(file: Path, certificates: list[x509.Certificate]) -> None:
    pem = b"".join(each.public_bytes(Encoding.PEM) for each in certificates)
    if not file.exists() or file.read_bytes() != pem:
        private_files.write(file, pem, replace=True)


def folder_for(address: str) -> tuple[Path, bool]:
    """And whether the log names a server's keys."""
    with closing(Source(address)) as source, source.snapshot(clock.now()) as pit:
        return files.folder_of("".join(row.hash for row in pit.rows(1, 1))), pit.casino.server is not None


def keys_for(address: str, names: Sequence[str] = (), listen: str = "localhost", *, anew: bool = False) -> Keys:
    """Once the log names the server's keys, others are made only `anew`."""
    folder, has_a_server = folder_for(address)
    are_there = all(os.path.exists(folder / name) for name in (files.SIGNING_KEY, files.TLS_KEY))  # noqa: PTH110
    if has_a_server and not anew and not are_there:
        raise Refusal("other-keys", f"This casino's server has keys, and they are not in {folder}.", Facts("rekey"))
    return Keys(folder, names, listen)
