"""A check for each game in the folder that GAMES names. Each types its lines and expects the last word."""

import os
from pathlib import Path

import check50


@check50.check()
def compiles() -> None:
    """game.cpp compiles"""
    check50.run("g++ game.cpp -o game").exit(0, timeout=60)


def add_check(typed: Path) -> None:
    def plays() -> None:
        game = check50.run("./game")
        prompt: bool = True
        for line in typed.read_text().splitlines():
            game.stdin(line, prompt=prompt)
            # `cin >>` skips a blank line without asking again.
            prompt = bool(line.strip())
        game.stdin(check50.EOF, prompt=False)
        game.stdout(typed.with_suffix(".out").read_text().split()[-1], regex=False).kill()

    plays.__name__ = plays.__doc__ = typed.stem
    globals()[typed.stem] = check50.check(compiles)(plays)


for each in sorted(Path(os.environ["GAMES"]).glob("*.in")):
    add_check(each)
