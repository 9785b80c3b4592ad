"""How soon the commands that only tell things answer."""

import subprocess
import sys
from functools import partial

from benchmarks.reporting import report
from benchmarks.timing import in_turns


def command(word: str, _: int) -> None:
    subprocess.run([sys.executable, "-m", "armsrace", word], check=True, capture_output=True)


if __name__ == "__main__":
    words = ("--help", "list")
    seconds = in_turns(*(partial(command, word) for word in words), seeds=11)
    held = [
        report(f"armsrace {word}, s", took, "< 0.5", took < 0.5)
        for word, took in zip(words, seconds, strict=True)
    ]
    sys.exit(not all(held))
