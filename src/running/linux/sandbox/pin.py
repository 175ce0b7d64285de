"""Loaded as sitecustomize. Tells the judge of each draw from `random`, so that draws can be counted."""
import _random
import os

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
