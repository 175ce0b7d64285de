"""Loaded as sitecustomize. Tells the judge of each draw from `random`, so that draws can be counted."""
import _random
import builtins
import os
import sys

ASK: int = 0x4B50
COUNTED: int = 256
draws: int = 0


def report() -> None:
    global draws
    draws += 1
    if draws <= COUNTED and hasattr(os, "getrandom"):
        os.getrandom(0, ASK)


class Random(_random.Random):
    def random(self) -> float:
        report()
        return super().random()

    def getrandbits(self, bits: int) -> int:
        report()
        return super().getrandbits(bits)


_random.Random = Random


def prompt_on_stdout(prompt: object = "", /, read=input) -> str:
    """On a terminal, `input` writes its prompt to stderr, which is never compared."""
    sys.stdout.write(str(prompt))
    sys.stdout.flush()
    return read()


builtins.input = prompt_on_stdout
