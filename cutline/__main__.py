"""Starts the `cutline` command."""

import signal


def main() -> None:
    # Ctrl-C in the middle of an import would print a traceback.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from cutline import cli

    signal.signal(signal.SIGINT, usual)
    cli.main()


if __name__ == "__main__":
    main()
