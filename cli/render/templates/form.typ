#import "base.typ": *

#set document(title: report.title, author: report.casino)
#set text(font: fonts, size: 9.5pt, fill: colour.ink, number-type: "lining", number-width: "tabular", hyphenate: false)
#set par(leading: 0.45em, spacing: 6pt)
#set page(paper: "a4", margin: (x: 16mm, y: 8mm))

#let tally(it) = {
  set text(size: 8.5pt)
  table(
    columns: (1fr, 1fr, 1.3fr), align: right, inset: (x: 3pt, y: 2.6pt),
    stroke: (_, y) => (bottom: if y == 0 or y == it.stacks.len() { rule } else if y < it.stacks.len() { hairline }),
    ..("Chip", "Count", report.currency).map(label => text(fill: colour.muted, label)),
    ..it.stacks.flatten(),
    table.cell(colspan: 2, align: left + horizon, text(weight: "bold", it.title)),
    text(size: 12pt, weight: "bold", it.amount),
  )
  block(above: 2pt, muted(size: 8pt, it.entry))
}

#let part(it) = {
  grid(
    columns: (1fr, auto), column-gutter: 10pt, align: (left, right),
    stack(spacing: 6pt, capitals(colour.accent, report.casino), text(size: 15pt, weight: "semibold", report.title)),
    stack(spacing: 6pt, capitals(colour.ink, it.name), mono(size: 13pt, weight: "bold", report.serial)),
  )
  v(6pt)
  grid(
    columns: (1fr,) * (1 + it.tallies.len()), column-gutter: 16pt,
    {
      grid(
        columns: (auto, 1fr), column-gutter: 10pt, row-gutter: 5pt,
        ..report.particulars.map(((label, value)) => (muted(label), value)).flatten(),
      )
      block(above: 9pt, report.statement)
      for mark in report.marks {
        block(stroke: 1pt + colour.bad, inset: 4pt, text(fill: colour.bad, weight: "bold", mark))
      }
      spelled
      training
    },
    ..it.tallies.map(tally),
  )
  grid(
    columns: (1fr,) * it.signatures.len(), column-gutter: 12pt,
    ..it.signatures.map(((role, known, signer)) => pad(top: 26pt, block(
      width: 100%, stroke: (top: rule), inset: (top: 4pt), stack(spacing: 3pt, [#role #h(1fr) #muted(size: 8pt, known)], ..signer.map(text.with(size: 8pt))),
    ))),
  )
  mono(size: 5.5pt, fill: colour.muted, report.printed + " · Last entry " + report.head)
}

// Three parts fill a sheet, to be cut along the dashes.
#set block(spacing: 6pt)
#context for it in report.parts {
  block(
    breakable: false, width: 100%, spacing: 0pt, inset: (y: 9pt),
    height: calc.max(93mm, measure(part(it), width: line-width).height + 18pt),
    stroke: (bottom: (paint: colour.muted, thickness: 0.5pt, dash: "dashed")),
    part(it),
  )
}
