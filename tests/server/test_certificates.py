"""What a browser is shown. OpenSSL in its strict mode is the judge, and Chromium where there is one."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from ipaddress import ip_network
from urllib.parse import unquote

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key
from playwright.sync_api import Error, sync_playwright
from rich.console import Console

from cli.render.qr import draw_qr
from engine.refusal import Refusal
from ledger.server import hosts
from ledger.server.authority import Authority
from ledger.server.entrance import entrance_of
from ledger.server.keys import Keys
from tests.floor import Floor
from tests.served import enrol, serving

NOW, DAY = datetime.now(UTC), timedelta(days=1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """On a machine called pit, at 192.0.2.7."""
    reaching = hosts.reaching
    monkeypatch.setattr(hosts, "reaching", lambda listen: ["192.0.2.7"] if listen == "0.0.0.0" else reaching(listen))
    monkeypatch.setattr(socket, "gethostname", lambda: "Pit")
    monkeypatch.setenv("PITBOOK_SERVER_KEYS", str(tmp_path / "keys"))
    for kind in ("CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    (tmp_path / "keys").mkdir()
    return tmp_path / "keys"


@pytest.fixture
def office(founded, folder, tmp_path):
    """On the server's machine, which has not served yet."""
    with Floor(shutil.copy(founded.file, str(tmp_path / "pit.db"))) as floor:
        floor.now = founded.now
        yield floor


def pem(certificate):
    return certificate.public_bytes(Encoding.PEM)


def read(file):
    return x509.load_pem_x509_certificate(file.read_bytes())


def self_signed(folder, stem, subject, name, days):
    """With a new key. Release 1.1 made its own like this."""
    key, called = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={subject}")
    certificate = x509.CertificateBuilder(called, called, key.public_key(), 1, NOW - DAY, NOW + days * DAY)
    certificate = certificate.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
    (folder / f"{stem}.crt").write_bytes(pem(certificate.sign(key, hashes.SHA256())))
    (folder / f"{stem}.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return folder / f"{stem}.crt"


def shown(server, host, trusted):
    """The certificate, to a strict client that asks for that host."""
    context = ssl.create_default_context(cafile=trusted)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    with context.wrap_socket(socket.create_connection(server.socket.getsockname()), server_hostname=host) as link:
        return x509.load_der_x509_certificate(link.getpeercert(True))


@contextmanager
def overreaching(office, folder, name):
    """A server whose authority, which is for pit.example and 192.0.2.7, has signed `name`."""
    key = load_pem_private_key(Keys(folder).tls_key.read_bytes(), None).public_key()
    authority = Authority(["pit.example", "192.0.2.7"], NOW - DAY, NOW + 500 * DAY)
    (folder / "renewals.pem").write_bytes(pem(authority.certificate) + pem(authority.sign(key, [name], NOW - DAY)))
    with serving(office.file, lambda: office.now) as server:
        yield server


def test_a_strict_client_accepts_each_of_the_servers_names_and_no_other(office, folder):
    names = ("floor.example", "2001:db8::7", "pit", "192.0.2.7", "localhost", "127.0.0.1", "::1")
    with serving(office.file, lambda: office.now, names=["Floor.Example.", "[2001:DB8:0::7]"]) as server:
        assert set(server.keys.names) == set(names)
        assert len({shown(server, name, server.keys.authority) for name in names}) == 1
        with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
            shown(server, "bank.example", server.keys.authority)


@pytest.mark.parametrize("name", ["bank.example", "192.0.2.8", "2001:db8::8"])
def test_the_authority_cannot_vouch_for_another_name(office, folder, name):
    with overreaching(office, folder, name) as server, pytest.raises(ssl.SSLError, match="permitted subtree violation"):
        shown(server, name, folder / "authority.crt")


def test_the_authority_is_limited_and_its_key_is_kept_nowhere(folder):
    found = {type(each.value): each for each in read(Keys(folder).authority).extensions}
    basic, limits = found[x509.BasicConstraints], found[x509.NameConstraints]
    assert (basic.critical, basic.value.path_length, limits.critical) == (True, 0, True)
    networks = map(ip_network, ("192.0.2.7/32", "127.0.0.1/32", "::1/128"))
    assert {each.value for each in limits.value.permitted_subtrees} == {"pit", "localhost", *networks}
    assert {file.name for file in folder.iterdir() if b"PRIVATE" in file.read_bytes()} == {"tls.key", "signing.key"}


def test_for_19_years_the_certificate_is_one_that_apple_takes_with_days_to_spare(folder):
    keys = Keys(folder)
    for now in (NOW + days * DAY for days in range(1, 19 * 365, 173)):
        keys.renew(now)
        found = read(keys.certificate)
        start, end = found.not_valid_before_utc, found.not_valid_after_utc
        assert start + 6 * DAY < now < end - 200 * DAY
        assert end - start < 398 * DAY
        assert end <= read(keys.authority).not_valid_after_utc
    usage = found.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert [each.dotted_string for each in usage] == ["1.3.6.1.5.5.7.3.1"]


def test_a_running_server_renews_and_a_copy_of_its_first_certificate_still_trusts_it(office, folder, monkeypatch):
    with monkeypatch.context() as then:
        then.setattr("ledger.state.clock.now", lambda: NOW - 400 * DAY)
        office("terminal add podium1 --as mia")
        copy = shutil.copy(folder / "tls.crt", folder.parent)
    with serving(office.file, lambda: office.now) as server:
        enrol(office, server.address)
        server.renew(NOW - 400 * DAY)
        with pytest.raises(ssl.SSLCertVerificationError, match="expired"):
            shown(server, "127.0.0.1", copy)
        monkeypatch.setattr("ledger.server.serving.RENEWAL_SECONDS", 0.1)
        deadline = time.monotonic() + 60
        while server.keys.pinned.certificate.not_valid_after_utc < NOW and time.monotonic() < deadline:
            time.sleep(0.05)
        assert shown(server, "127.0.0.1", copy) == shown(server, "localhost", copy)
        with Floor(server.address) as podium:
            podium("status")


def test_the_certificate_of_release_1_1_is_replaced_and_its_key_is_kept(office, folder):
    was = read(self_signed(folder, "tls", "Pitbook", "localhost", 36_500))
    with serving(office.file, lambda: office.now) as server:
        assert shown(server, "127.0.0.1", folder / "authority.crt").public_key() == was.public_key()


def test_the_casinos_own_certificate_is_never_replaced(folder):
    was = self_signed(folder, "tls", "Pitbook", "*.Casino.example", 90).read_bytes()
    keys = Keys(folder, ["pit.casino.example"])
    keys.renew(NOW + 100 * DAY)
    assert (keys.names, keys.authority, entrance_of(keys, [], "0.0.0.0", 8443)) == (("*.casino.example",), None, None)
    assert entrance_of(keys, ["pit.casino.example"], "0.0.0.0", 8443).url == "https://pit.casino.example:8443"
    with pytest.raises(Refusal, match=r"is not for a\.b\.casino\.example"):
        Keys(folder, ["a.b.casino.example"])
    assert keys.certificate.read_bytes() == was


def test_a_certificate_for_browsers_gets_a_new_key_and_terminals_go_on(office, folder):
    with serving(office.file, lambda: office.now) as server:
        address = server.address.replace("127.0.0.1", "localhost")
        enrol(office, address)
        for _ in range(2):
            own = self_signed(folder, "browser", "Casino", "localhost", 90)
            server.renew(NOW)
            assert shown(server, "localhost", own) == read(own)
            with Floor(address) as podium:
                podium("status")
        (folder / "browser.key").write_text("half a key")
        server.renew(NOW)
        assert shown(server, "localhost", own) == read(own)
        assert "browser.key" in server.logged[-1]["cause"]


def test_a_running_server_keeps_the_key_that_terminals_have_pinned(folder):
    keys = Keys(folder)
    was = keys.pinned
    self_signed(folder, "tls", "Casino", "pit", 90)
    with pytest.raises(Refusal, match="not the key that terminals have pinned"):
        keys.renew(NOW)
    assert keys.pinned is was


def test_only_a_name_that_is_asked_for_makes_a_new_authority_and_that_can_be_undone(folder, monkeypatch):
    first = Keys(folder, ["floor.example"])
    was = read(first.authority)
    monkeypatch.setattr(socket, "gethostname", lambda: "moved")
    assert read(Keys(folder, ["pit"], "192.0.2.99").authority) == was
    second = Keys(folder, ["typo.example"])
    assert (first.replaced_the_authority, second.replaced_the_authority) == (False, True)
    assert (set(second.names) - set(first.names), second.public) == ({"typo.example", "moved"}, first.public)
    assert set(first.names) < set(second.names)
    (folder / "renewals.former.pem").replace(folder / "renewals.pem")
    assert read(Keys(folder).authority) == was


@pytest.mark.parametrize("typed", ["", "*.example", "pit:8443", "https://pit", "0.0.0.0", "10.0.0.256", "a b", "zoë"])
def test_a_name_that_no_browser_could_ask_for_is_refused(typed):
    with pytest.raises(Refusal, match="not a host's name or address"):
        hosts.read(typed)


@pytest.mark.parametrize(
    ("names", "listen", "host"),
    [([], "0.0.0.0", "192.0.2.7"), (["pit"], "0.0.0.0", "pit"), ([], "::1", "[::1]"), ([], "192.0.2.99", "pit")],
)
def test_the_link_has_a_name_that_the_certificate_is_for(folder, names, listen, host):
    assert entrance_of(Keys(folder), names, listen, 8443).url == f"https://{host}:8443"


def test_the_link_is_the_same_on_the_servers_machine_and_through_the_server(office, folder):
    assert office("terminal add early --as mia")["link"] is None
    with serving(office.file, lambda: office.now, names=["floor.example"]) as server, Floor(server.address) as podium:
        added = [office("terminal add Zoë --as mia")]
        enrol(office, server.address)
        added.append(podium("terminal add tablet2 --as mia"))
        port = server.socket.getsockname()[1]
    digest = sha256(ssl.PEM_cert_to_DER_cert((folder / "authority.crt").read_text())).hexdigest()
    for each in added:
        start, _, token = each["link"].rpartition("/")
        assert (start, unquote(token), token.isascii()) == (f"https://floor.example:{port}/join", each["token"], True)
        assert each["entrance"]["authority_fingerprint"].replace(":", "").lower() == digest


def test_only_a_terminal_gets_the_qr_code(office, monkeypatch):
    with serving(office.file, lambda: office.now):
        piped = office.screen("terminal add tablet1 --as mia")
        assert ("/join/tablet1%3A" in piped, "authority.crt" in piped, "█" in piped) == (True, True, False)
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        assert "█▀▀▀▀▀█" in office.reply("terminal add tablet2 --as mia").picture(80).plain


def test_the_qr_code_is_black_on_white_and_is_never_folded():
    link = "https://pit.casino.example:8443/join/" + "x" * 250
    console = Console(width=80, force_terminal=True, color_system="256", no_color=False)
    with console.capture() as seen:
        console.print(draw_qr(link, 80))
    assert all(line.startswith("\x1b[38;5;16;48;5;231m    ") for line in seen.get().splitlines())
    assert "Widen the window" in draw_qr(link, 60).plain


@pytest.mark.parametrize(("days", "result"), [(31, "ok"), (29, "warning"), (-0.5, "warning")])
def test_doctor_says_when_a_certificate_is_about_to_end(office, folder, days, result):
    Keys(folder)
    self_signed(folder, "browser", "Casino", "floor.example", days)
    found = {each["name"]: each["result"] for each in office("doctor")["checks"]}
    assert [found[name] for name in ("certificate", "authority", "browsers")] == ["ok", "ok", result]


@pytest.mark.long
def test_chromium_trusts_the_authority_for_the_servers_names_alone(office, folder, tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and shutil.which("certutil")):
        pytest.skip("Chromium and NSS's certutil are not both on PATH.")
    (store := tmp_path / ".pki" / "nssdb").mkdir(parents=True)

    def install(name):
        command = ["certutil", "-d", f"sql:{store}", "-A", "-t", "C,,", "-n", name, "-i", folder / "authority.crt"]
        subprocess.run(command, check=True, stdin=subprocess.DEVNULL)

    with serving(office.file, lambda: office.now) as honest:
        install("honest")
        with overreaching(office, folder, "localhost") as by_name:
            install("by name")
            with overreaching(office, folder, "127.0.0.1") as by_address, sync_playwright() as playwright:
                install("by address")
                home = {**os.environ, "HOME": str(tmp_path)}
                browser = playwright.chromium.launch(executable_path=chromium, env=home)

                def visit(server, host):
                    return browser.new_page().goto(f"{server.address.replace('127.0.0.1', host)}/health").status

                assert [visit(honest, host) for host in ("127.0.0.1", "localhost")] == [200, 200]
                for server, host in ((by_name, "localhost"), (by_address, "127.0.0.1")):
                    with pytest.raises(Error, match=r"ERR_CERT_(INVALID|NAME_CONSTRAINT_VIOLATION)"):
                        visit(server, host)
