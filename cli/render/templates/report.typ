#import "base.typ": *

#set document(title: report.title, author: report.casino)
#set text(font: fonts, size: 10pt, fill: colour.ink, number-type: "lining", number-width: "tabular", hyphenate: false, overhang: false)
#set par(leading: 0.5em, spacing: 7pt)
#set page(
  paper: "a4",
  margin: (x: 16mm, top: 21mm, bottom: 20mm),
  header: context if here().page() > 1 {
    let running = (report.casino + " · " + report.title).clusters()
    let cut = running.slice(0, calc.min(running.len(), 100)).join() + if running.len() > 100 { "…" }
    grid(columns: (1fr, auto), align: horizon, muted(cut), training)
  },
  footer: context grid(
    columns: (1fr, auto),
    align: bottom,
    mono(size: 6.5pt, fill: colour.muted, "Last entry " + report.head),
    muted(counter(page).display((page, pages) => [Page #page of #pages], both: true)),
  ),
)
#show heading: set text(size: 12.5pt, weight: "semibold")
#show heading: set block(above: 20pt, below: 8pt)

#let verdict(it, air) = block(
  width: 100%, above: 14pt, inset: (x: 11pt, y: 10pt * calc.max(air, 0.7)),
  fill: colour.at(it.tone + "-wash"), stroke: (left: 3pt + colour.at(it.tone)),
  {
    set text(fill: colour.at(it.tone), size: if air < 1 { 10.5pt } else { 12pt }, weight: "semibold")
    grid(columns: (16pt, 1fr), mono(size: 11pt, it.sign), it.text)
  },
)

#let headlines(section) = layout(size => {
  let tiles = section.pairs.map(((label, value)) => block(
    inset: (left: 8pt, y: 2pt), stroke: (left: hairline),
    stack(spacing: 6pt, muted(label), text(size: 17pt, weight: "semibold", value)),
  ))
  let widths = tiles.map(tile => measure(tile).width + 8pt)
  let spare = size.width - widths.sum()
  let columns = if spare >= 0pt { widths.map(width => width + spare / widths.len()) } else {
    (1fr,) * calc.max(1, calc.floor(size.width / calc.max(..widths)))
  }
  grid(columns: columns, row-gutter: 10pt, ..tiles)
})

#let particulars(section) = grid(
  columns: 2, column-gutter: 18pt, row-gutter: 7pt,
  align: (left, if section.numbers { right } else { left }),
  ..section.pairs.map(((label, value)) => (text(fill: colour.muted, label), value)).flatten(),
)

#let panel(section, columns, air) = {
  // Spare room goes to even gutters, and what they cannot use to the last column of text.
  let widths = columns.map(column => column.width * section.size * 0.5pt)
  let last = columns.len() - 1
  let spare = line-width - widths.sum() - 3pt
  let gutter = calc.min(spare / calc.max(last, 1), 44pt)
  let roomy = range(last + 1).filter(x => columns.at(x).kind == "text").at(-1, default: 0)
  let inset(x, _) = (left: if x == 0 { 0pt } else { gutter / 2 }, right: if x == last { 3pt } else { gutter / 2 }, y: 0.48em * air)
  let cells(row) = {
    // A row stays on one page, unless it may be taller than one.
    let cell = table.cell.with(breakable: columns.any(column => column.cells.at(row).len() > 600))
    columns.map(column => {
      let value = column.cells.at(row)
      if row in column.findings { cell(fill: colour.bad-wash, text(fill: colour.bad, weight: "bold", value)) }
      else if row == section.rows { cell(text(weight: "bold", value)) }
      else if row in section.subtotals { cell(fill: colour.good-wash, text(weight: "semibold", value)) }
      else { cell(value) }
    })
  }
  let totals = columns.first().cells.len() > section.rows
  set text(size: section.size * 1pt)
  block(above: 8pt, below: 10pt, table(
    columns: widths.enumerate().map(((x, width)) => if x == roomy { 1fr } else { width + inset(x, 0).left + inset(x, 0).right }),
    align: (x, y) => if columns.at(x).kind == "number" { right } else { left } + if y == 0 { bottom } else { top },
    inset: inset,
    stroke: (_, y) => (bottom: if y == 0 or (totals and y >= section.rows) { rule } else { hairline }),
    table.header(..columns.map(column => text(fill: colour.muted, weight: "semibold", column.label))),
    ..range(section.rows).map(cells).flatten(),
    ..if totals { (table.footer(repeat: false, ..cells(section.rows)),) },
  ))
}

#let chart(plot) = block(breakable: false, above: 12pt, layout(size => {
  let label = muted.with(size: 8pt)
  let margin = calc.max(..plot.amounts.map(((_, amount)) => measure(label(amount)).width)) + 6pt
  let (width, height) = (size.width - margin - 12pt, 118pt)
  let at(x, y) = (margin + x * width, y * height)
  let points = plot.points.map(point => at(..point))
  let (start, end) = (points.first(), points.last())
  block(width: 100%, height: height + 17pt, {
    for (y, amount) in plot.amounts {
      place(line(start: at(0, y), end: at(1, y), stroke: if y == plot.zero { 0.5pt + colour.muted } else { hairline }))
      place(dy: y * height - 2.5pt, box(width: margin - 5pt, align(right, label(amount))))
    }
    for (x, time) in plot.times {
      place(dx: margin + x * width - 30pt, dy: height + 7pt, box(width: 60pt, align(center, label(time))))
    }
    let zero = plot.zero * height
    place(polygon(fill: colour.accent.transparentize(91%), (start.first(), zero), ..points, (end.first(), zero)))
    place(curve(stroke: (paint: colour.accent, thickness: 1.1pt, join: "round"), curve.move(start), ..points.map(curve.line)))
    place(dx: end.first() - 2pt, dy: end.last() - 2pt, circle(radius: 2pt, fill: colour.accent))
  })
  muted(plot.summary)
}))

#let ranges(bars) = grid(
  columns: (auto, 1fr, auto, auto), column-gutter: 12pt, align: (left + horizon, left, right + horizon, left + horizon),
  ..bars.map(bar => {
    let (ink, weight) = if bar.stands_out { (colour.bad, "bold") } else { (colour.ink, "regular") }
    let track = box(width: 100%, height: 13pt, {
      place(dx: bar.low * 100%, dy: 2.5pt, rect(width: (bar.high - bar.low) * 100%, height: 8pt, fill: colour.accent.transparentize(84%)))
      place(dx: 50%, line(angle: 90deg, length: 13pt, stroke: 0.5pt + colour.muted))
      place(dx: bar.at * 100% - 3pt, dy: 3.5pt, circle(radius: 3pt, fill: if bar.stands_out { ink } else { colour.accent }))
    })
    (bar.label, track, ..(bar.value, bar.word).map(text.with(fill: ink, weight: weight)))
  }).flatten(),
)

// With less `air`, rows and sections stand closer together.
#let each-of(sections, air: 1, signed: false) = {
  show heading: set block(above: 20pt * air, below: 8pt * air)
  // The signatures are never alone on a page: the last section that says something goes with them.
  let last-said = sections.enumerate().filter(((_, section)) => section.type != "empty").at(-1, default: (0,)).first()
  for (number, section) in sections.enumerate() {
    // A short section stays on one page, with its title and its note.
    let body = {
      if section.title != "" { heading(section.title) }
      if section.type == "grid" { for columns in section.panels { panel(section, columns, air) } }
      else if section.type == "chart" { chart(section.plot) }
      else if section.type == "ranges" { ranges(section.bars) }
      else if section.type == "headlines" { headlines(section) }
      else if section.type == "particulars" { particulars(section) }
      else { block(muted(section.text)) }
      if section.note != "" { block(above: 8pt, muted(section.note)) }
    }
    context {
      let short = section.at("rows", default: 0) <= 12 and measure(body, width: line-width).height < 220pt
      block(above: 20pt * air, width: 100%, breakable: not short, sticky: signed and number >= last-said, body)
    }
  }
}

#let signatures(air) = grid(
  columns: (1fr,) * 3, column-gutter: 20pt,
  ..report.signatures.map(((role, signer)) => pad(top: 40pt * calc.max(air, 0.7), block(
    width: 100%, stroke: (top: rule), inset: (top: 5pt),
    stack(
      spacing: 4pt, [#role #h(1fr) #muted[Date]],
      ..if signer == () { (muted[Name and licence],) } else { signer.map(text.with(size: 9pt)) },
    ),
  ))),
)

#let head = {
  heading[Last entry of the log, and its hash]
  block(mono(size: 8.5pt, report.head))
  block(muted(report.head_note))
}

#let front(air) = {
  grid(
    columns: (1fr, auto), column-gutter: 12pt,
    stack(
      spacing: 9pt, capitals(colour.accent, report.casino),
      text(size: if air < 1 { 17pt } else { 22pt }, weight: "semibold", report.title), muted(report.byline),
    ),
    training,
  )
  spelled
  if report.verdict != none { verdict(report.verdict, air) }
  each-of(report.sections, air: air, signed: true)
  // The foot of every page has the head too, so a first page that is signed can leave the rest to its appendix.
  if report.appendix == () {
    block(breakable: false, width: 100%, above: 24pt, stroke: (top: rule), inset: (top: 10pt), head + signatures(air))
  } else {
    block(breakable: false, width: 100%, signatures(air))
  }
}

#if report.appendix == () { front(1) } else {
  context {
    let fits(air) = measure(front(air), width: line-width).height < 254mm
    front((1, 0.75, 0.55, 0.4).find(air => air == 0.4 or fits(air)))
  }
  pagebreak()
  text(size: 17pt, weight: "semibold")[Appendix]
  each-of(report.appendix)
  block(breakable: false, above: 24pt, head)
}
