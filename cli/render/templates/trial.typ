// One text by itself, to learn whether the fonts can draw it.
#import "base.typ": *

#text(font: fonts, report.text)
