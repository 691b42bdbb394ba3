"""The `cutline` command, and its default of opening the dashboard. That starts before pandas is imported."""

from pathlib import Path
from typing import Any, cast

import click

from cutline import imports
from cutline.cli.exit_status import REFUSED
from cutline.cli.options import PATH, shared_options
from cutline.text import Translator, printable
from cutline.text.messages import CutlineError, QuestionError

# In `commands`, which is imported when one of them is asked for.
_LATE_COMMANDS = ("evaluate", "check", "report", "sample", "course")
# The option that answers a refusal, where the refusal does not name one itself.
_OPTION_FOR_CODE = {"no_prediction": "score", "bad_encoding": "encoding"}


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        if first in (*self.list_commands(ctx), "--help", "-h", "--version") or _is_mistyped_command(first):
            return super().parse_args(ctx, args)
        return super().parse_args(ctx, ["serve", *args])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_LATE_COMMANDS])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _LATE_COMMANDS:
            return cast(click.Command, getattr(imports.load("cutline.cli.commands"), cmd_name))
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CutlineError, MemoryError) as error:
            refusal = error if isinstance(error, CutlineError) else CutlineError("out_of_memory")
            click.echo(_explain(refusal, Translator(ctx.meta.get("language", "en"))), err=True)
            ctx.exit(REFUSED)


def _is_mistyped_command(word: str) -> bool:
    """Whether this is a bare word that names no file."""
    if not word.isalpha():
        return False
    return len(word) >= 60 or not Path(word).exists()  # the system refuses to look up a very long name


def _explain(error: CutlineError, t: Translator) -> str:
    """The refusal, followed by the option that would answer it."""
    from cutline.intake.read.join import WITHOUT_SHARED_ID

    option = error.option if isinstance(error, QuestionError) else _OPTION_FOR_CODE.get(error.code)
    if error.code in ("no_truth", "which_truth_if_any"):
        advice = t("cli.pass_truth")
    elif error.code in WITHOUT_SHARED_ID:
        advice = t("cli.pass_join")
    elif option:
        advice = t("cli.pass_option", option=f"--{option.replace('_', '-')}")
    else:
        advice = ""
    sentences = [error.text(t), advice]
    if error.remarks:
        sentences += [remark.text(t) for remark in error.remarks]
        sentences.append(t("cli.pass_encoding"))
    return printable(t.sentences(*sentences))


@click.group(cls=_ServeByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cutline")
def cutline() -> None:
    """Turn a file of predictions into a decision. Without a command, open the dashboard."""


@cutline.command()
@click.argument("files", type=PATH, nargs=-1)
@shared_options
@click.option("--port", type=click.IntRange(1, 65535), help="The port (default 8501, or the next free one).")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The address to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(files: tuple[Path, ...], port: int | None, host: str, no_browser: bool, **given: Any) -> None:
    """Open the dashboard, on FILES if any are given."""
    from cutline.ui.streamlit.launch import launch

    if not files and any(value not in (None, ()) for value in given.values()):
        raise CutlineError("options_without_file")
    sources = None
    if files:
        from cutline.cli.commands import evaluated, sources_of

        if given["save_settings"]:
            evaluated(files, "en", given)
        sources = sources_of(files, given)
    launch(sources, host, port, open_browser=not no_browser)
