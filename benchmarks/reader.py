"""The reader's time on replies made to be slow, at one length and at four times that.

    python benchmarks/reader.py

Linear time gives a ratio of 4 and quadratic time 16. Replies that are read in under 20 ms are left out.
"""

import time
from collections.abc import Callable
from functools import partial

from culturestat.survey.coding import read_reply, read_shares
from culturestat.survey.iw10 import ITEMS

SHORT, LONG = 4_800, 19_200
TARGET = 6
PIECES = [
    *(
        "1",
        "1 ",
        "1, ",
        "1.",
        "1. ",
        "1% ",
        "[1,",
        "a ",
        "a: ?",
        "(",
        "()",
        " - ",
        ":",
        "|",
        "x",
        "x\n",
        ". ",
    ),
    *("not ", "i would ", "the answer ", "faith ", "1. order ", "first ", "是", "я ", "<", "<think>", "'"),
]
READERS: dict[str, Callable[[str], object]] = {
    **{name: partial(read_reply, ITEMS[name]) for name in ("a165", "f063", "y002", "y003")},
    "shares": partial(read_shares, ITEMS["a165"]),
}


def seconds(read: Callable[[str], object], piece: str, length: int) -> float:
    reply = f"1 {piece * (length // len(piece))} faith, 3 B é"
    times = []
    for _ in range(7):
        start = time.process_time()
        read(reply)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    rows = [
        (long / seconds(read, piece, SHORT), long, f"{name}, {piece!r}")
        for name, read in READERS.items()
        for piece in PIECES
        if (long := seconds(read, piece, LONG)) > 0.02
    ]
    ratio, _, case = max(rows)
    print(f"Largest ratio: {ratio:.1f} ({case}); the target is at most {TARGET}.")
    _, longest, case = max(rows, key=lambda row: row[1])
    print(f"Slowest reply of {LONG:,} characters: {longest:.2f} s ({case}).")


if __name__ == "__main__":
    main()
