"""The colours that the page, the PDF and the workbook share."""

INK = "#1b2226"
MUTED = "#5c676d"
HAIRLINE = "#d9dedd"
ACCENT = "#17513f"
TONES = {"good": ("#17603f", "#eaf4ee"), "warn": ("#805200", "#fcf3dc"), "bad": ("#a32020", "#fbecea")}
"""The ink and the wash of each."""

NAMED = (
    {"ink": INK, "muted": MUTED, "hairline": HAIRLINE, "accent": ACCENT}
    | {tone: ink for tone, (ink, _) in TONES.items()}
    | {f"{tone}-wash": wash for tone, (_, wash) in TONES.items()}
)
