"""Starts the `cutline` command."""

import gc
import os
import signal
import sys


def main() -> None:
    # Ctrl-C in the middle of an import would print a traceback.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Left alone, NumPy's idle BLAS threads spin for a tenth of a second after each product, and take a core.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Modules live until the end, so searching them for garbage, now or at the exit, only takes time.
    gc.disable()
    from cutline.cli import commands, exit_status

    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGINT, usual)
    sys.exit(exit_status.of_running(commands.cutline))


if __name__ == "__main__":
    main()
