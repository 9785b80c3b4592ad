import sys

from armsrace._cli import main

if not sys.flags.safe_path:
    del sys.path[0]  # The current folder may be a stranger's, so `-m` gets no more than `armsrace`.
main(prog_name="armsrace")
