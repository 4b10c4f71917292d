"""Makes `python -m gcnregs` run the program, even if the program is not on the path."""

import os
import sys

from . import program

if __name__ == "__main__":
    os.execv(program(), ["gcnregs", *sys.argv[1:]])
