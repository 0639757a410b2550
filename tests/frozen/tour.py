"""A day that uses every command and causes every event. Each release keeps it: see freeze.py."""

from random import Random
from unittest import mock

from cli.app import registry as menu
from engine.blackjack.rules import PRESETS
from engine.blackjack.virtual import at_random
from engine.commands.tables import OpenTable
from engine.givens import Givens
from ledger.auth.private import Prepared
from ledger.service.only_writer import OnlyWriter
from tests.floor import PIN, Floor, chips
from tests.served import enrol, serving, stop

RULES = """
extends = "european"
surrender = "late"
late_blackjack_takes = "original"
pairs_pays = [25, 12, 6]
three_card_pays = [100, 40, 30, 10, 5]
"""
SLIP = "--sign cara --sign rick --sign dan"
FIXED = '--reason "Mis-keyed: Çela" --sign mia'

REPORTS = (
    "report shift day", "report shift swing", "report day", "report hold", "report exceptions", "report slips",
    "report markers", "report cash", "report balance", "report journal", "report staff", "report ratings",
    "report watch", "report variances", "report people",
    "report day 2026-06", "report journal 2026-06 --summary", "report markers 2026-06-12", "report cash --all",
    "report day 2026-05", "report day 2026-05-31", "report chips", "players", "alert list", "tape list",
    "audit reconcile day", "audit verify", "replay BJ1 1", "replay BJ1 2", "replay BJ1 4", "rounds",
    "table show BJ1 --at 10:02", "table counts BJ1 --shift day", "patron show P1", "patron list", "slip show 1",
    "marker show 1", "marker list --all", "slip list --all", "staff list", "staff show fay", "staff show dan",
    "patron show P8", "patron show P9", "settings show",
    "shift list", "shift show", "shift show day", "table list", "log --money", "status", "terminal list",
)  # fmt: skip


class Tour(Floor):
    """Keeps every answer, by its command."""

    def __init__(self, folder):
        super().__init__(str(folder / "pitbook.db"), draw=at_random(Random(1).randrange))
        self.folder, self.answers = folder, {}

    def attempt(self, line):
        status, answer = super().attempt(line)
        path = max((path for path in menu.paths() if f"{line} ".startswith(f"{path} ")), key=len)
        self.answers.setdefault("any refusal" if "error" in answer else path, []).append(answer)
        return status, answer

    def saved(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def run(self, environment):
        self._last_month()
        self._people(environment)
        self._rounds()
        self._money()
        self._virtual_table()
        self._hand_log()
        self._the_whole_pit()
        self._the_end()
        self._the_server(environment)
        lines = [f"{line} --known {self.known}" if line == "audit verify" else line for line in REPORTS]
        return {line: self(line) for line in lines}

    def _last_month(self):
        """The casino opens on 31 May, so that the day has a month behind it to close."""
        self.wait(days=-12)
        self.found()
        self('patron add P8 --name Example --born 1980-05-17 --document "Passport X1"')
        self("patron exclude P8 --reason Asked --until 2026-05-31")
        self("shift open early")
        self.open("BJ9", "dan")
        self.close("BJ9")
        self("shift close")
        self("audit sign-off --as ada")
        self.now = self.now.replace(month=6, day=12, minute=0, second=0)
        self("audit adjust 2026-05-31 --table BJ9 --box 5 --into 2026-05 --reason Stuck --as ada --sign mia")
        self("audit sign-off 2026-05 --as ada")

    def _people(self, environment):
        environment["PITBOOK_RECOVERY_CODE"] = self.answers["init"][0]["recovery_code"]
        environment["PITBOOK_NEW_PIN"], environment["PITBOOK_PIN_FAY"] = PIN, "0000"
        for _ in range(5):
            self.session.forget_pins()
            self.refused("staff pin --as fay")
        environment["PITBOOK_PIN_FAY"] = PIN
        # As a release did that kept no digest of a PIN.
        with mock.patch.object(Prepared, "givens", Givens()):
            self("staff pin --as bea")
        self.session.forget_pins()
        for line in (
            "patron add P9 --name Example --as bea",
            "staff recover mia",
            "staff reset-pin fay --as mia --sign bob",
            "staff pin --as fay",
            "login bob",
            "logout",
            "staff role fay --role runner --as mia",
            'staff edit fay --full-name "Fay Example" --as mia',
            "staff dismiss fay --reason Left --as mia",
            "staff erase fay --as mia",
            'staff edit dan --full-name "Dan Example" --licence D-1042 --expires 2031-12-31 --as mia',
            "settings set --large-cash 2000 --as mia",
            'patron add P1 --name "Example Patron"',
            "patron credit P1 5000 --as mia",
            'patron rename P1 --name "Arta Çela"',
            "patron edit P1 --born 1975-01-02",
            "patron add P2 --name Example",
            "patron exclude P9 --reason Asked --until 2031-12-31",
            "patron exclude P2 --reason Asked",
            f"patron import {self.saved('in.csv', 'id,name' + chr(10) + 'P3,Example')} --as mia",
            "patron erase P3 --as mia",
            "shift open day",
        ):
            self(line)
        self.open("BJ1", "dan", f"--rules {self.saved('rules.toml', RULES)}")
        self.refused("seat BJ1 1 --patron P2")
        self("patron reinstate P2 --reason Over --as mia")

    def _rounds(self):
        for line in (
            "seat BJ1 1 --patron P1 --brought 100",
            "play BJ1 shuffle burn 1=10 1.pairs=5 1.three=5 2=20 3=10 go 8S AH TS AD 8H KH 6S 1.insure 2.even",
            "play BJ1 split 3 double 9 5 hit 7 stand surrender K",
            "play BJ1 1=10 T 9 T stand 9",
            f"undo BJ1 {FIXED}",
            "play BJ1 1=10 T 9 7 stand 9",
            f"amend BJ1 --round 2 1=10 T 9 T stand 9 {FIXED}",
            "play BJ1 1=600 A 9 K --override --reason Regular",
            f"void BJ1 --round 3 {FIXED}",
            "play BJ1 1=25 T 9 9 stand T",
            f"mispay BJ1 --round 4 --seat 1 --net 25 {FIXED}",
            "play BJ1 " + "burn=AS " * 7,
            "table limits BJ1 --max 1000",
            "dealer rotate BJ1=eve",
            "dealer rotate BJ1=dan",
            "dealer rotate BJ1=eve",
            f"dealer mend BJ1 {FIXED}",
            "dealer list",
        ):
            self(line)

    def _money(self):
        self.open(
            "V1",
            "eve",
            "--shoe virtual --rules " + str(self.saved("v.toml", 'extends = "single-deck"\npenetration = 1')),
        )
        self.wait(minutes=5)
        wrong = self("buy-in BJ1 --seat 5 --cash 5000")["position"]
        self("move BJ1 5 1 --to V1")
        self(f"reverse {wrong} {FIXED}")
        wrong = self("marker issue BJ1 --patron P1 --amount 100 --sign dan")["position"]
        for line in (
            f"reverse {wrong} {FIXED}",
            "buy-in BJ1 --seat 2 --cash 500 --happened 10:03 --id late",
            "seat BJ1 2 --patron P2",
            "move BJ1 2 6",
            "toke BJ1 --seat 6 --amount 5",
            "leave BJ1 6 --with 500",
            "marker issue BJ1 --patron P1 --amount 1000 --sign dan",
            "marker repay BJ1 --patron P1 --amount 200 --in chips --sign dan",
            "marker repay BJ1 --patron P1 --amount 300 --in cash --sign dan",
            "marker transfer --patron P1 --sign cara",
            "marker settle --patron P1 --amount 100 --as cara",
            "fill BJ1 --chips 100x10 --sign cara",
            "slip sign 1 --as rick --sign dan --received 100x8",
            f"slip recount 1 --received 100x9 {FIXED}",
            f"credit BJ1 --chips 100x5 {SLIP}",
            "credit BJ1 --chips 100x1 --sign dan",
            "status",
            "slip list",
            "slip void 3 --reason Twice --as cara --sign bea",
            f"table count BJ1 --chips {chips(31_000)} --sign dan",
            f"table log BJ1 off --chips {chips(31_000)} --sign dan",
            f"table log BJ1 on --chips {chips(31_200)} --sign dan",
        ):
            self(line)

        self(f"reverse {self.answers['marker settle'][0]['position']} {FIXED} --sign cara")

    def _virtual_table(self):
        for _ in range(4):
            felt = self("play V1 1=10 2=10 3=10 4=10 5=10 6=10 7=10 go")
            while not felt["settled"]:
                felt = self(f"play V1 {'stand' if felt['moves'] else 'go'}")

    def _hand_log(self):
        self(f"table close V1 --chips {chips(32_000)} --sign eve")
        self(f"table resume V1 {FIXED} --sign eve")
        self(f"table close V1 --chips {chips(32_000)} --sign eve")
        self.open("BJ2", "eve")
        self(f"table mend BJ2 --shoe continuous {FIXED} --sign eve")
        for line in (
            "seat BJ2 1 arta",
            "play BJ2 1=10 2=10 3=10",
            "play BJ2 2=0 3=20 win 3.net=-20",
            "undo BJ2",
            "play BJ2 2=0 3=20 win lose",
            "flag BJ2 Look",
            "status",
            "flag BJ2 --clear",
            "table limits BJ2 --min 25 --seated-keep",
            "play BJ2 same 7 T 6 5 9 --read",
            "amend BJ2 --round 2 --seat 1 --stake 25",
            "amend BJ2 --round 2 --card 6=7",
            "play BJ2 double 9 stand T --override --reason Stood",
            "replay BJ2 2",
            f"table close BJ2 --chips {chips(31_940)} --sign eve",
            "drop count BJ2 --cash 0 --as cora --sign cole",
        ):
            self(line)

    def _the_whole_pit(self):
        self("settings set --game roulette --pace 38 --edge 2.7 --as mia")
        self("staff role rick --role runner --role dealer --as mia")
        self("patron credit P2 300 --today --as mia")
        self(f"table open BJ2 --dealer eve --chips {chips(31_940)} --sign eve")
        self.session.options = self.session.options.under({"signers": ["rick"]})
        self.session.record(
            OpenTable("AR1", "house", PRESETS["house"], 500, 50_000, "rick", ((10_000, 320),), game="roulette")
        )
        for line in (
            "seat BJ2 1.behind --patron P2",
            "play BJ2 1=25 1.behind=25 1.toke=5 1.match=10 5 9 5 double follow T 9",
            "play BJ2 same 5 9 5 double decline T 9",
            "note Disputed --table BJ2 --round 3 --patron P2",
            "pay BJ2 --round 3 --patron P2 --amount 5 --reason Upheld --sign eve --sign mia",
            "replay BJ2 3",
            "table show BJ2",
            "seat AR1 12 --patron P2",
            "buy-in AR1 --patron P2 --cash 200",
            "rate AR1 12 --average 50",
            "table show AR1",
            "leave AR1 12",
            "rate AR1 --patron P2 --with 150 --reason Seen",
            "seat AR1 9 --guest tall",
            "colour-up AR1 9 --chips 500x1",
            "players",
            "seat AR1 9 P2",
            "leave AR1 P2",
            "report chips",
            "patron show P2",
        ):
            self(line)
        self("seat AR1 3 --patron P1")
        self("seat AR1 4 --guest short")
        self(f"reverse {self('colour-up AR1 3 --chips 1000x1')['position']} {FIXED}")
        self(f"reassign --entry {self('buy-in AR1 3 100')['position']} --to-seat 4 {FIXED}")
        for line in (
            f"reassign AR1 3 --to P8 {FIXED}",
            "dealer rotate --store BJ2 AR1",
            "dealer rotate",
            "dealer list",
            "fix --json",
            "dealer rotate --end AR1",
            "dealer rotate --store BJ2 AR1",
            "status",
            f"slip show 1 --out {self.folder}/slip.html",
            f"marker show 2 --out {self.folder}/marker.html",
            f"table counts AR1 --out {self.folder}/opener.html",
            f"table close BJ2 --chips {chips(31_745)} --sign rick",
            f"table close AR1 --chips {chips(31_500)} --sign eve",
            "drop count BJ2 --cash 0 --coupons 10 --as cora --sign cole",
            "drop count AR1 --cash 900 --as cora --sign cole",
            "slip void 2 --twice --reason Twice --as cara --sign mia",
            f"credit AR1 --closed --chips 100x5 {SLIP}",
        ):
            self(line)

    def _the_end(self):
        counters = "--as cora --sign cole"
        for line in (
            "shift open swing",
            f"table roll BJ1 --chips {chips(31_100)} --sign dan",
            f"table recount BJ1 --chips {chips(31_200)} {FIXED}",
            "shift close",
            f"drop import {self.saved('drop.csv', 'table,cash' + chr(10) + 'BJ1,700' + chr(10) + 'V1,0')} {counters}",
            f"drop recount BJ1 --cash 800 --reason Stuck {counters}",
            "play BJ1 1=10 A 9 K",
            f"table close BJ1 --chips {chips(31_185)} --sign dan",
            "shift close",
            f"drop count BJ1 --cash 0 {counters}",
        ):
            self(line)
        self("report day"), self("report shift day")
        for finding in self("audit reconcile day", status=4)["findings"]:
            subject = f"--slip {finding['serial']}" if finding["serial"] else finding["table"]
            self(f"audit explain {subject} --shift day --note Explained --as ada")
        for shift in ("day", "swing"):
            for kind in sorted(
                {each["kind"] for each in self(f"report shift {shift}")["concerns"] if not each["answer"]}
            ):
                self(f"audit explain --concern {kind} --shift {shift} --note Cover --as ada")
        self(f"audit seal --out {self.folder}/first.seal --key {self.folder}/key.pem --record-key --as ada")
        self("tape sample --size 30 --as ada"), self("tape list")
        self("tape check 1 --net 1000 --as ada"), self("tape check 2 --no-tape --as ada")
        self("report floor"), self("shift handover"), self("audit review --as ada")
        self(f"confirm {self('confirm')['people'][0]['name']} --as ada")
        self(f"alert ack {self('alert list')['alerts'][0]['alert']} --note Seen")
        self("audit sign-off --as ada")
        self("audit note Afterwards --as ada")
        self("settings set --account win=4100 --as mia")
        self("audit adjust 2026-06-12 --table BJ1 --box 100 --reason Stuck --as ada --sign mia")
        self(f"audit verify --out {self.folder}/verified.html")

    def _the_server(self, environment):
        """It ends with anyone allowed to write, and with one stray entry on the record."""
        environment["PITBOOK_SERVER_KEYS"], environment["XDG_CONFIG_HOME"] = str(self.folder / "keys"), str(self.folder)
        with serving(self.file, lambda: self.now) as server:
            self("terminal add cage --read-only --as mia")
            self("terminal revoke cage --reason Moved --as mia")
            enrol(self, server.address)
            self.database, environment["PITBOOK_PIN_BEA"] = server.address, "0000"
            self.refused("note Wrong --as bea")
            with mock.patch.object(OnlyWriter, "check"), Floor(self.file) as intruder:
                intruder.now = self.now
                intruder("note Stray")
            self("note Found")
            self.database = self.file
            stop(server)
        self("terminal rekey --reason Moved --as mia --sign ada")
        self.known = "{position}:{hash}".format(**self("audit verify", status=4)["findings"][0]["last"])
        self(f"audit verify --known {self.known}")

    def upkeep(self):
        """The commands that work on a database as a whole, or need none."""
        folder = self.folder
        for line in (
            "rules list", "rules show house", "rules edge house", "rules strategy house",
            f"audit seal --out {folder} --key {folder}/a.pem",
            f"audit export --out {folder}/day.zip --key {folder}/b.pem",
            f"backup {folder}/backup.db", f"copy {folder}/copy.db",
            f"restore {folder}/backup.db --db {folder}/restored.db", "db upgrade", "rebuild", "doctor",
            f"simulate --tables 1 --rounds 2 --plant unlogged-slip --db {folder}/training.db", f"demo --out {folder}",
        ):  # fmt: skip
            self.attempt(line)
