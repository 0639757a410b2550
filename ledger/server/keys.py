"""The server's private keys. They are in a folder on its machine, and never in the database."""

import os
import socket
import ssl
from contextlib import closing
from datetime import timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from platformdirs import user_data_path

from engine.refusal import Facts, Refusal
from engine.streams.casino import ServerKeys
from ledger.api import private_files
from ledger.api.wire import fingerprint
from ledger.audit.seal import signing_key
from ledger.state import clock
from ledger.state.source import Source


class Keys:
    def __init__(self, folder: Path) -> None:
        """Whatever the folder lacks is made."""
        self.folder, self.certificate, self.tls_key = folder, folder / "tls.crt", folder / "tls.key"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.certificate.exists() and not self.tls_key.exists():
                self._make_a_certificate()
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.certificate, self.tls_key, password="")
            first = x509.load_pem_x509_certificates(self.certificate.read_bytes())[0]
            self.signing, _ = signing_key(folder / "signing.key")
        except (OSError, ValueError, Refusal) as error:
            why = getattr(error, "strerror", None) or "one of them cannot be read"
            if isinstance(error, ssl.SSLError):
                why = "the certificate and its key cannot be read, or do not belong together"
            raise Refusal(
                "bad-key",
                f"The server's keys in {folder} cannot be used: {why}. It needs tls.crt, its tls.key, and signing.key, "
                "all in PEM with no passphrase. PITBOOK_SERVER_KEYS names another folder.",
            ) from None
        self.public = ServerKeys(
            fingerprint(first.public_bytes(Encoding.DER)), self.signing.public_key().public_bytes_raw().hex()
        )
        self.names = _names_in(first)
        """The hosts and addresses that the served certificate is for, in lower case. A wildcard stays `*.example`."""
        self.authority: Path | None = None
        """The certificate to install on each tablet, if one is needed."""

    def _make_a_certificate(self) -> None:
        """Terminals pin its key, so neither its names nor its dates matter to them."""
        key, now = ec.generate_private_key(ec.SECP256R1()), clock.now()
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Pitbook")])
        hosts = [x509.DNSName(host) for host in {"localhost", socket.gethostname()} if host.isascii()]
        addresses = [x509.IPAddress(ip_address(each)) for each in ("127.0.0.1", "::1")]
        certificate = (
            x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + timedelta(days=36_500))
            .add_extension(x509.SubjectAlternativeName([*hosts, *addresses]), critical=False)
            .sign(key, hashes.SHA256())
        )
        pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        private_files.write(self.tls_key, pem, replace=False)
        private_files.write(self.certificate, certificate.public_bytes(Encoding.PEM), replace=False)


def _names_in(certificate: x509.Certificate) -> tuple[str, ...]:
    listed = (each.value for each in certificate.extensions if isinstance(each.value, x509.SubjectAlternativeName))
    hosts = (name for name in next(listed, ()) if isinstance(name, x509.DNSName | x509.IPAddress))
    return tuple(str(host.value).lower() for host in hosts)


def keys_for(address: str, *, anew: bool = False) -> Keys:
    """Each casino has a folder of its own, which a copy or a restored backup of it shares.

    Once the log names the server's keys, others are made only `anew`.
    """
    with closing(Source(address)) as source, source.snapshot(clock.now()) as pit:
        casino, has_a_server = "".join(row.hash[:16] for row in pit.rows(1, 1)), pit.casino.server is not None
    folder = Path(os.environ.get("PITBOOK_SERVER_KEYS") or user_data_path("pitbook") / "server" / casino)
    if has_a_server and not anew and not all(os.path.exists(folder / name) for name in ("signing.key", "tls.key")):  # noqa: PTH110
        raise Refusal("other-keys", f"This casino's server has keys, and they are not in {folder}.", Facts("rekey"))
    return Keys(folder)
