HELP = """\
At a table, type the words of a round, or any command without its table:
    1=25 3=50    KS 5H 6D 9C 6S    stand    buy-in --seat 3 --cash 500
    fill    table close    replay 12    pitbook --help    fill --help
Chips and signatures that a command lacks are asked for. `fix` mends a mistake.

Tab  complete      ↑ ↓  history (Ctrl+P, Ctrl+N)    Esc  clear, cancel
F2   quick mode    F3   replay     F4  the floor    F5   lock
F6   the table's dealer takes over    PgUp PgDn  scroll    Ctrl+Q  quit

Quick mode: one key each, and no Enter
    a 2-9 t j q k   a card; 0 is a ten too, and a suit is asked if needed
    h s d p r       hit, stand, double, split, surrender
    Space           the same bets again; then go, or clear after a peek
    i3  e3          seat 3 insures, or takes even money
    x               the bet behind declines a double or a split
    g c b n         go, clear, burn, new shoe
    3=20 Enter      change one bet; 3=0 sits out
    o               results, a key a seat: w l p b, or d first if doubled
    u               undo              f    flag the round for a boss
    +3  -3          seat 3 buys in, or tips; then the amount and Enter
    m3              mend seat 3's stake; then the amount and Enter
    l3  @3          seat 3 leaves, or goes to a patron by name; then Enter
    /               type one line: any words, or a command

With a reader: Del drops the first waiting card, and b burns it.

After a refusal, later keys are held in the line behind the refused one.
Mend the line and press Enter, or press Esc to drop it."""
