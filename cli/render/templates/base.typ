#let report = json(bytes(sys.inputs.report))
#let colour = report.palette.pairs().map(((name, hex)) => (name, rgb(hex))).to-dict()
#let line-width = 178mm
#let hairline = 0.4pt + colour.hairline
#let rule = 0.6pt + colour.ink

// Typst looks through the other Noto fonts for a script that these lack.
#let fonts = ("Libertinus Serif", "Noto Sans", "Noto Sans Arabic", "Noto Sans Armenian", "Noto Sans Georgian", "Noto Sans Lao", "Noto Sans CJK SC", "DejaVu Sans Mono")
#let mono = text.with(font: "DejaVu Sans Mono")
#let muted = text.with(fill: colour.muted, size: 9pt)
#let capitals(fill, words) = text(fill: fill, size: 8.5pt, weight: "bold", tracking: 0.06em, upper(words))
#let training = if report.training != "" {
  box(fill: colour.warn-wash, stroke: 0.8pt + colour.warn, inset: (x: 6pt, y: 4pt), capitals(colour.warn, report.training))
}
#let spelled = if report.spelled {
  block(text(fill: colour.warn, size: 8.5pt, weight: "bold", "[U+…] is the Unicode number of a character that cannot be printed."))
}
