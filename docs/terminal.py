#!/usr/bin/env python3
"""Draws terminal.svg, the README's picture, from a real run. Needs a Unix terminal and Cargo."""

import os
import pty
import re
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = [
    "echo 3 -LW W-L LW- | cargo run --quiet --release -p gosu",
    "cargo xtask test",
    "cargo xtask bundle",
]

COLUMNS = 124
CELL_WIDTH = 8.4
LINE_HEIGHT = 20
MARGIN = 16
BACKGROUND = "#1e1e2e"
FOREGROUND = "#cdd6f4"
# By their ANSI codes, of which 2 is dim.
COLOURS = {"2": "#7f849c", "31": "#f38ba8", "32": "#a6e3a1", "33": "#f9e2af", "36": "#94e2d5"}
STYLE = re.compile(r"\x1b\[(\d*)m")


def run_in_terminal(command):
    """What the command prints. Its stderr is no terminal, so it draws no progress bars."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    environment.pop("NO_COLOR", None)
    process = subprocess.Popen(
        f"({command}) 2>/dev/null", shell=True, cwd=ROOT, env=environment, stdout=theirs
    )
    os.close(theirs)
    printed = b""
    try:
        while block := os.read(ours, 4096):
            printed += block
    except OSError:
        # This is how Linux says that the other end has closed.
        pass
    if process.wait() != 0:
        raise SystemExit(f"`{command}` failed")
    return printed.decode()


def cells_of(line):
    """Each character of the line, with its colour."""
    cells = []
    colour = FOREGROUND
    for index, part in enumerate(STYLE.split(line)):
        if index % 2 == 0:
            cells += [(character, colour) for character in part]
        elif part in ("", "0"):
            colour = FOREGROUND
        else:
            colour = COLOURS.get(part, colour)
    return cells


def text_element(cells, row):
    runs = []
    for character, colour in cells:
        if runs and runs[-1][1] == colour:
            runs[-1][0] += character
        else:
            runs.append([character, colour])
    spans = "".join(f'<tspan fill="{colour}">{escape(text)}</tspan>' for text, colour in runs)
    baseline = MARGIN + (row + 1) * LINE_HEIGHT - 6
    return f'<text x="{MARGIN}" y="{baseline}" xml:space="preserve">{spans}</text>'


def main():
    rows = []
    for command in COMMANDS:
        for line in [f"\x1b[2m$\x1b[0m {command}", *run_in_terminal(command).splitlines()]:
            cells = cells_of(line)
            rows += [cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS)]

    width = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN
    height = len(rows) * LINE_HEIGHT + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14">',
        f'<rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>',
        *(text_element(cells, row) for row, cells in enumerate(rows)),
        "</svg>",
    ]
    (ROOT / "docs/terminal.svg").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
