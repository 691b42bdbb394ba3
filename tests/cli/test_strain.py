"""The command where the machine, or its caller, makes things hard."""

import html
import io
import json
import os
import re
import signal
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path

import click
import numpy as np
import pytest
from scipy import stats

import cutline
from cutline.cli import exit_status
from cutline.cli.progress import progress
from cutline.outputs.exports import write_whole
from cutline.text import Translator
from metrics_core.distributions import binomial_tail
from tests.cli.test_cli import run
from tests.data import binary_frame

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="uses pipes, signals and /dev/full")]
COMMAND = [sys.executable, "-m", "cutline"]


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    binary_frame().to_csv("scores.csv", index=False)


def run_process(*arguments, **options):
    """For what only a real process shows: its streams, limits, environment and raw arguments."""
    done = subprocess.run([*COMMAND, *arguments], stderr=subprocess.PIPE, check=False, timeout=60, **options)
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stderr.decode()


def test_writing_over_keeps_a_link_a_pipe_and_a_private_mode():
    private, link, pipe, read = Path("private"), Path("link"), Path("pipe"), []
    private.touch(0o600)
    link.symlink_to(private)
    write_whole(link, b"new")
    assert (link.is_symlink(), private.read_bytes(), stat.S_IMODE(private.stat().st_mode)) == (True, b"new", 0o600)
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: read.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write_whole(pipe, b"through")
    reader.join(10)
    assert (pipe.is_fifo(), read) == (True, [b"through"])


@pytest.mark.parametrize("name", ["x" * 300, "x" * 300 + "/review.html", "scores.csv/review.html", "."])
def test_an_impossible_output_name_is_refused_and_leaves_nothing(name):
    with pytest.raises(cutline.CutlineError, match="Cannot write"):
        write_whole(Path(name), b"")
    assert [each.name for each in Path().iterdir()] == ["scores.csv"]


def test_the_report_and_the_settings_cannot_share_a_path():
    assert run("report", "scores.csv", "-o", "same", "--save-settings", "./same").exit_code == 2
    assert not Path("same").exists()


@pytest.mark.parametrize("as_json", [[], ["--json"]])
def test_a_full_disk_is_a_refusal(as_json):
    with Path("/dev/full").open("wb") as full:
        status, message = run_process("evaluate", "scores.csv", *as_json, stdout=full)
    assert (status, "No space left" in message) == (2, True)


def test_a_short_write_is_no_success():
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    with Path("out.json").open("wb") as out:
        unbuffered = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        assert run_process("evaluate", "scores.csv", "--json", stdout=out, preexec_fn=limit, env=unbuffered)[0] == 2


def test_bytes_that_are_no_text_in_a_name_or_a_title():
    Path("scores.csv").rename(os.fsdecode(b"caf\xe9.csv"))
    options = b"--title", b"\xff", b"--save-settings", b"s.json"
    assert run_process("report", b"caf\xe9.csv", "-o", b"r\xe9.html", *options)[0] == 0
    assert run_process("evaluate", b"gone\xe9.csv")[0] == 2


def test_a_variable_with_a_unit_is_refused_by_name():
    status, message = run_process("serve", "--no-browser", env=os.environ | {"CUTLINE_STORE_MB": "8GB"})
    assert (status, "CUTLINE_STORE_MB" in message) == (2, True)


def test_ctrl_c_while_starting_prints_no_traceback():
    process = subprocess.Popen([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], stderr=subprocess.PIPE)
    next(line for line in process.stderr if b"numpy" in line)
    time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0


@pytest.mark.parametrize("prevalence", [1e-320, 1e-30, 1 - 1e-16])
def test_an_extreme_prevalence_still_gives_a_report(prevalence):
    review = cutline.evaluate(binary_frame(), prevalence=prevalence, group="region", choose="cost")
    assert json.dumps(review.to_dict(), allow_nan=False)
    assert "Flag" in review.to_html()


def test_the_repeat_command_survives_a_dash_and_spells_out_control_characters():
    Path("scores.csv").rename("-s.csv")
    first = cutline.evaluate("-s.csv").to_html(title="a\x1b[31m'b", notes="one\ntwo\x85")
    command = html.unescape(re.findall(r'class="cl-code">(.*?)</p>', first, re.S)[-1])
    assert not re.search("[\x1b\x85]", command)
    printed = subprocess.run(["bash", "-c", f"printf '%s\\0' {command}"], capture_output=True, check=True).stdout
    program, *arguments = os.fsdecode(printed).split("\0")[:-1]
    assert program == "cutline"
    assert run(*arguments).exit_code == 0
    assert Path("review.html").read_text(encoding="utf-8") == first


def test_the_app_prints_its_address_and_nothing_else():
    with subprocess.Popen([*COMMAND, "--no-browser"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        first = process.stdout.readline()
        process.terminate()
        assert re.fullmatch(rb"http://127\.0\.0\.1:\d+\s*", first + process.stdout.read())


def test_long_work_shows_progress_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr("cutline.cli.progress._PATIENCE_SECONDS", 0.01)
    for is_terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        with progress("reading", Translator("en")):
            time.sleep(0.3)
        assert ("Reading the data (0 s)" in capsys.readouterr().err) == is_terminal


@pytest.mark.parametrize("arguments", [["check", "scores.csv", "--require", "auc>=0.1"], ["--help"]])
def test_a_closed_pipe_is_no_failed_requirement(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    status, _ = run_process(*arguments, stdout=writing)
    os.close(writing)
    assert status == 2


def test_a_closed_output_is_a_refusal():
    status, message = run_process("evaluate", "scores.csv", preexec_fn=lambda: os.close(1))
    assert (status, "could not be written" in message) == (2, True)


def test_a_failed_requirement_gives_1():
    assert run_process("check", "scores.csv", "--require", "auc>=1", stdout=subprocess.DEVNULL)[0] == 1


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 3), (SystemExit(1), 2)])
def test_nothing_else_gives_1(monkeypatch, error, status):
    @click.command()
    def failing():
        raise error

    monkeypatch.setattr(sys, "argv", ["cutline"])
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(sys, stream, getattr(sys, stream))
    monkeypatch.setattr(exit_status, "_utf8_stream", lambda descriptor: io.StringIO())
    assert exit_status.of_running(failing) == status


def test_a_part_of_the_input_is_not_overwritten():
    Path("parts").mkdir()
    binary_frame().to_parquet("parts/p0.parquet")
    before = Path("parts/p0.parquet").read_bytes()
    assert run("report", "parts", "-o", "parts/p0.parquet").exit_code == 2
    assert Path("parts/p0.parquet").read_bytes() == before
    assert run("report", "parts", "-o", "parts/review.html").exit_code == 0


@pytest.mark.parametrize("options", [{"weight": np.full(400, 1e15)}, {"cost_review": 1e-200}])
def test_extreme_weights_and_costs_still_give_a_report(options):
    review = cutline.evaluate(binary_frame().head(400), group="region", require="f1>=0.5", **options)
    assert json.dumps(review.to_dict(), allow_nan=False)
    assert "Flag" in review.to_html()


def test_vanishing_weights_are_refused():
    with pytest.raises(cutline.CutlineError, match="counts as 0"):
        cutline.evaluate(binary_frame().assign(w=1e-200), weight="w")


def test_the_binomial_tail_of_a_vast_sample_is_right():
    assert binomial_tail(3e12 + 2e6, 1e13, 0.3) == pytest.approx(stats.binom.sf(3e12 + 2e6 - 1, 1e13, 0.3), rel=1e-4)
