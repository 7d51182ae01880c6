"""Arguments and messages that several commands share."""

import argparse
import math
import sys
from collections.abc import Callable
from typing import Any


def bounded(kind: type, least: float, most: float = math.inf) -> Callable[[str], Any]:
    """An argument type: a finite number of this kind, within these limits."""

    def parse(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not (least <= value <= most and value != math.inf):
            noun = "a whole number" if kind is int else "a number"
            limits = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
            raise argparse.ArgumentTypeError(f"expected {noun} {limits}, not {text!r}")
        return value

    return parse


def note(text: str) -> None:
    print(text, file=sys.stderr)
