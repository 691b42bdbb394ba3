"""Runs the browser's pure JavaScript in Node, which starts far quicker than a browser."""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent


def node_path():
    path = shutil.which("node")
    if path is None:
        if os.environ.get("CI"):
            pytest.fail("Node is not on PATH")
        pytest.skip("Node is not on PATH")
    return path


@contextlib.contextmanager
def running_node():
    """Yields `evaluate(modules, function, *arguments)`. The function gets the modules' exports, then the arguments."""
    command = [node_path(), FOLDER / "evaluate.js"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def evaluate(modules, function, *arguments):
            print(json.dumps([modules, function, arguments]), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            assert "error" not in answer, answer["error"]
            return answer["value"]

        yield evaluate
