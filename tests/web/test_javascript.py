"""Runs the tests that are written in JavaScript. On their own: `node --test tests/web/*.test.js`."""

import subprocess

from tests.web.node import FOLDER, node_path


def test_the_javascript_tests_pass():
    files = sorted(FOLDER.glob("*.test.js"))
    assert files
    finished = subprocess.run([node_path(), "--test", *files], capture_output=True, encoding="utf-8", check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr
