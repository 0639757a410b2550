HELP = """\
At a table, type the words of a round, or any command without its table:
    1=25 3=50    KS 5H 6D 9C 6S    stand    buy-in --seat 3 --cash 500
    fill    table close    replay 12    pitbook --help    fill --help
Chips and signatures that a command lacks are asked for.

Tab  complete      ↑ ↓  history (Ctrl+P, Ctrl+N)    Esc  clear, cancel
F2   quick mode    F3   replay     F4  the floor    F5   lock
PgUp PgDn  scroll a long answer                     Ctrl+Q   quit

Quick mode: one key each, and no Enter
    a 2-9 t j q k   a card; 0 is a ten too, and a suit is asked if needed
    h s d p r       hit, stand, double, split, surrender
    Space           the same bets again; then go, or clear after a peek
    i3  e3          seat 3 insures, or takes even money
    g c b n         go, clear, burn, new shoe
    u               undo
    /               type one line: new bets, or a command

After a refusal, later keys are held in the line behind the refused one.
Mend the line and press Enter, or press Esc to drop it."""
