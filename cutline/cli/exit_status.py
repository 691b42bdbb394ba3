"""How the command ends. Status 1 means a failed requirement alone, though Python and click give it for much else."""

import os
import sys
import traceback
from contextlib import suppress
from typing import TextIO

import click

from cutline.text import Translator
from cutline.text.messages import CutlineError

FAILED = 1
REFUSED = 2
CRASHED = 3
INTERRUPTED = 130


def of_running(command: click.Command) -> int:
    try:
        # A pipe on Windows would lose Chinese names, and an unbuffered stream ignores a short write.
        sys.stderr = _utf8_stream(2) if sys.stderr else _utf8_stream(os.open(os.devnull, os.O_WRONLY))
        sys.stdout = _utf8_stream(1)
        return int(command.main(standalone_mode=False) or 0)
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return REFUSED
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except SystemExit as error:  # click on a closed pipe, or Streamlit on a port that is taken
        return REFUSED if error.code else 0
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
        with suppress(OSError):
            click.echo(CutlineError("cannot_print", reason=error.strerror).text(Translator("en")), err=True)
        return REFUSED
    except Exception:
        traceback.print_exc()
        return CRASHED


def _utf8_stream(descriptor: int) -> TextIO:
    return open(descriptor, "w", buffering=1, encoding="utf-8", errors="replace", closefd=False)
