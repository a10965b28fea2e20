"""Starts the weebill command, which is a program of its own."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("weebill"), ["weebill", *sys.argv[1:]])


if __name__ == "__main__":
    main()
