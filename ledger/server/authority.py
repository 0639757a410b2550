"""A local authority, which a tablet is told to trust.

It signs every certificate that the server will need, at once, and its key is then dropped. So nobody can ever make it
vouch for anything else, even to a device that overlooks its name constraints.
"""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from ipaddress import ip_address, ip_network

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import CertificatePublicKeyTypes as PublicKey
from cryptography.x509.oid import ExtendedKeyUsageOID

from ledger.server import hosts

CERTIFICATE_LASTS, RENEWED_EVERY, CERTIFICATES = timedelta(days=396), timedelta(days=180), 40
SLOW_CLOCK = timedelta(days=7)
"""How far behind a tablet's clock may be."""

_MAKER = x509.NameAttribute(x509.NameOID.ORGANIZATION_NAME, "Pitbook local authority")
_FOR_SERVERS = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])


class Authority:
    def __init__(self, names: Sequence[str], start: datetime, end: datetime) -> None:
        """`names` must have a host name and an address: a kind that is left out would have no limit."""
        self._key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([_MAKER, _called(f"Pitbook {secrets.token_hex(4)}")])
        limits = [
            x509.IPAddress(ip_network(each)) if hosts.is_an_address(each) else x509.DNSName(each) for each in names
        ]
        self.certificate = (
            x509.CertificateBuilder(name, name, self._key.public_key(), x509.random_serial_number(), start, end)
            .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
            .add_extension(x509.NameConstraints(permitted_subtrees=limits, excluded_subtrees=None), critical=True)
            .add_extension(_usage(signs_certificates=True), critical=True)
            .add_extension(_FOR_SERVERS, critical=False)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(self._key.public_key()), critical=False)
            .sign(self._key, hashes.SHA256())
        )

    def sign(self, key: PublicKey, names: Sequence[str], start: datetime) -> x509.Certificate:
        subject, end = x509.Name([_called("Pitbook server")]), start + CERTIFICATE_LASTS
        listed = [
            x509.IPAddress(ip_address(each)) if hosts.is_an_address(each) else x509.DNSName(each) for each in names
        ]
        return (
            x509.CertificateBuilder(self.certificate.subject, subject, key, x509.random_serial_number(), start, end)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(x509.SubjectAlternativeName(listed), critical=False)
            .add_extension(_usage(signs_certificates=False), critical=True)
            .add_extension(_FOR_SERVERS, critical=False)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()), critical=False)
            .sign(self._key, hashes.SHA256())
        )


def renewals(key: PublicKey, names: Sequence[str], now: datetime) -> list[x509.Certificate]:
    """A new authority, and then the server's certificates in their order."""
    starts = [now - SLOW_CLOCK + number * RENEWED_EVERY for number in range(CERTIFICATES)]
    authority = Authority(names, starts[0], starts[-1] + CERTIFICATE_LASTS)
    return [authority.certificate, *(authority.sign(key, names, start) for start in starts)]


def due(certificates: Sequence[x509.Certificate], now: datetime) -> x509.Certificate:
    begun = [each for each in certificates if each.not_valid_before_utc + SLOW_CLOCK <= now]
    return begun[-1] if begun else certificates[0]


def is_local(certificate: x509.Certificate) -> bool:
    return _MAKER in list(certificate.issuer)


def is_of_release_1_1(certificate: x509.Certificate) -> bool:
    lasts = certificate.not_valid_after_utc - certificate.not_valid_before_utc
    return certificate.issuer == x509.Name([_called("Pitbook")]) and lasts == timedelta(days=36_501)


def names_in(certificate: x509.Certificate) -> tuple[str, ...]:
    listed = (each.value for each in certificate.extensions if isinstance(each.value, x509.SubjectAlternativeName))
    names = (name for name in next(listed, ()) if isinstance(name, x509.DNSName | x509.IPAddress))
    return tuple(str(name.value).lower() for name in names)


def _called(name: str) -> "x509.NameAttribute[str]":
    return x509.NameAttribute(x509.NameOID.COMMON_NAME, name)


def _usage(*, signs_certificates: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=not signs_certificates,
        key_cert_sign=signs_certificates,
        crl_sign=signs_certificates,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
