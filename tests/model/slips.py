"""Fills and credits, signed all at once or person by person."""

from tests.floor import chips
from tests.model.world import Slip

ROUTES = {"fill": ("bob", "cara", "rick", "dealer"), "credit": ("bob", "dealer", "rick", "cara")}


def _sign(walk, slip, line, how_many):
    opening, fill = walk.world.tables[slip.opening.name], slip.kind == "fill"
    signers = ROUTES[slip.kind][slip.signed :][:how_many]
    line += " --as " + " --sign ".join(signers).replace("dealer", opening.dealer)
    if opening.closed and "dealer" in signers:
        raise walk.refused("table-closed", line)
    slip.signed += len(signers)
    if slip.signed == 4 and walk.chance(0.25):
        slip.short = walk.pick((100, 500, -25))
        line += f" --received {chips(slip.amount - slip.short)}"
        walk.done["short delivery"] += 1
    assert walk.do(line.split()[0].replace("slip", "slip sign"), line)["serial"] == slip.serial
    came = slip.amount - slip.short
    if "cara" in signers:
        walk.world.cage += -slip.amount if fill else came
    if "dealer" in signers:
        slip.opening = opening
        _tray_moves(opening, slip, came if fill else slip.amount)


def _tray_moves(opening, slip, amount):
    change = amount if slip.kind == "fill" else -amount
    opening.really(tray=change)
    opening.told(opening.stretch, tray=change)
    opening.keyed[f"{slip.kind}s"] += amount
    slip.shifts.add(opening.shift)


def raise_slip(walk):
    opening, kind, amount = walk.table(), walk.pick(ROUTES), walk.pick((1000, 2500, 10_000))
    slip = Slip(len(walk.world.slips) + 1, kind, amount, opening, {opening.shift})
    walk.world.slips.append(slip)
    _sign(walk, slip, f"{kind} {opening.name} --chips {chips(amount)}", walk.pick((1, 2, 3, 4)))


def sign_slip(walk, slip=None):
    slip = slip or walk.pick(slip for slip in walk.world.slips if slip.waits)
    _sign(walk, slip, f"slip sign {slip.serial}", walk.pick((1, 1, 2)))


def void_slip(walk, slip=None):
    slip = slip or walk.pick([slip for slip in walk.world.slips if slip.waits] or walk.world.slips)
    opening, line = walk.world.tables[slip.opening.name], f"slip void {slip.serial} --reason Wrong --as cara --sign mia"
    if not slip.waits:
        raise walk.refused("slip-finished", line)
    if slip.kind == "credit" and slip.in_transit and opening.closed:
        raise walk.refused("table-closed", line)
    walk.do(f"void a {slip.kind}", line)
    if slip.kind == "fill":
        walk.world.cage += slip.in_transit
    elif slip.in_transit:
        _tray_moves(opening, slip, -slip.amount)
    slip.void = True
