#let report = json(bytes(sys.inputs.report))
#let colour = report.palette.pairs().map(((name, hex)) => (name, rgb(hex))).to-dict()
#let line-width = 178mm
#let hairline = 0.4pt + colour.hairline
#let rule = 0.6pt + colour.ink

// The first and the last of these come with typst. The others are used, where installed, for scripts that it lacks.
#let fonts = ("Libertinus Serif", "Noto Serif", "Noto Naskh Arabic", "Noto Serif CJK SC", "Noto Sans CJK SC", "DejaVu Sans", "DejaVu Sans Mono")
#let mono = text.with(font: "DejaVu Sans Mono")
#let muted = text.with(fill: colour.muted, size: 9pt)
#let capitals(fill, words) = text(fill: fill, size: 8.5pt, weight: "bold", tracking: 0.06em, upper(words))
#let training = if report.training != "" {
  box(fill: colour.warn-wash, stroke: 0.8pt + colour.warn, inset: (x: 6pt, y: 4pt), capitals(colour.warn, report.training))
}
