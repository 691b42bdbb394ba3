"""Starts the `cutline` command."""

import os
import signal
import sys

from cutline import imports


def main() -> None:
    # Ctrl-C in the middle of an import would print a traceback.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Left alone, NumPy's idle BLAS threads spin for a tenth of a second after each product, and take a core.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    imports.load("cutline.cli.group")
    from cutline.cli import exit_status, group

    signal.signal(signal.SIGINT, usual)
    sys.exit(exit_status.of_running(group.cutline))


if __name__ == "__main__":
    main()
