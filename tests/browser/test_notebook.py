"""The example notebook in a real JupyterLab, its export, and the app on a review's data."""

import json
import os
import sys

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

import cutline
from tests.browser.actions import counts, hold_and_move, threshold
from tests.browser.conftest import ROOT, serving
from tests.data import binary_frame, counts_at

pytestmark = pytest.mark.slow

# Parts of JupyterLab that a notebook does not need, and that are slow to start.
UNUSED_EXTENSIONS = """cell-toolbar celltags console csvviewer debugger extensionmanager fileeditor help htmlviewer
imageviewer inspector launcher logconsole lsp markdownviewer mermaid metadataform pluginmanager running settingeditor
terminal toc tooltip workspaces"""


def in_cell(frame):
    expect(frame.get_by_test_id("tp")).not_to_be_empty()
    return frame


def command(page, name, **arguments):
    page.evaluate("([name, given]) => void jupyterapp.commands.execute(name, given)", [name, arguments])


def test_the_example_runs_in_jupyterlab_and_what_is_dragged_comes_back(browser, page, tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
    second_review = "cutline.evaluate(y_true=[0, 1, 1], y_score=[0.2, 0.4, 0.9])"
    read_back = """own = review.dragged
print("now", own.policy.threshold, own.policy.costs["cost_fn"], own.metrics.tp[own.policy.model])"""
    notebook.cells += map(nbformat.v4.new_code_cell, (second_review, read_back))
    nbformat.write(notebook, tmp_path / "example.ipynb")
    with jupyterlab(tmp_path) as url:
        page.goto(f"{url}/lab/tree/example.ipynb")
        expect(page.get_by_role("contentinfo")).to_contain_text("| Idle")
        command(page, "notebook:run-all-cells")
        answer = page.locator(".jp-OutputArea-output pre").last
        expect(answer).to_contain_text("now ")
        first, second = (in_cell(page.frame_locator("iframe[title=Cutline]").nth(at)) for at in (0, 1))
        before = counts(first)
        first.get_by_test_id("cost-fn-value").fill("12")
        for _ in hold_and_move(page, first.get_by_test_id("threshold"), (0.5, 0.2)):
            pass
        assert counts(first) != before
        assert counts(second) == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}
        page.locator(".jp-CodeCell .cm-content").last.press("Control+Enter")
        expect(answer).to_have_text(f"now {threshold(first)} 12.0 {counts(first)['tp']}.0")
        with page.expect_response(lambda response: response.request.method == "PUT" and "contents" in response.url):
            command(page, "docmanager:save")
        page.goto("about:blank")
    assert (tmp_path / "review.html").exists()

    exported, _ = HTMLExporter().from_filename(str(tmp_path / "example.ipynb"))
    (tmp_path / "export.html").write_text(exported, encoding="utf-8")
    # Jupyter's own template asks for scripts from outside, which it does not get here.
    with browser.new_context(offline=True) as context:
        offline = context.new_page()
        offline.goto((tmp_path / "export.html").as_uri())
        cell = in_cell(offline.frame_locator("iframe[title=Cutline]").first)
        assert counts(cell) == before
        cell.get_by_test_id("threshold").press("Shift+ArrowLeft")
        assert counts(cell) != before


def jupyterlab(folder):
    """With folders of its own, and nothing that looks for news or updates."""
    options = {
        "ServerApp": {"ip": "127.0.0.1", "open_browser": False, "allow_root": True, "log_level": "ERROR"}
        | {"terminals_enabled": False, "jpserver_extensions": {"jupyter_lsp": False, "jupyterlab": True}},
        "IdentityProvider": {"token": ""},
        "LabApp": {"news_url": None, "extension_manager": "readonly", "expose_app_in_browser": True}
        | {"check_for_updates_class": "jupyterlab.NeverCheckForUpdate"},
    }
    (folder / "jupyter_server_config.json").write_text(json.dumps(options))
    (folder / "labconfig").mkdir()
    disabled = [f"@jupyterlab/{name}-extension" for name in UNUSED_EXTENSIONS.split()]
    page_config = {"disabledExtensions": dict.fromkeys(disabled, True), "buildCheck": False}
    (folder / "labconfig" / "page_config.json").write_text(json.dumps(page_config))
    own = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"), str(folder))
    if installed := os.environ.get("CUTLINE_INSTALLED"):  # the kernel then has the wheel, and not the checkout
        python = installed.replace("bin/cutline", "bin/python")
        spec = {"argv": [python, "-m", "ipykernel", "-f", "{connection_file}"], "display_name": "Wheel"}
        (kernel := folder / "kernels" / "python3").mkdir(parents=True)
        (kernel / "kernel.json").write_text(json.dumps(spec | {"language": "python"}))
        own["JUPYTER_PATH"] = str(folder)
    return serving([sys.executable, "-m", "jupyterlab"], env=own, cwd=folder, health="api")


def test_a_review_serves_the_app_on_its_data(page):
    frame = binary_frame()
    server = cutline.evaluate(y_true=frame.label, y_score=frame.score_a, threshold=0.3).serve(
        open_browser=False, wait=False
    )
    try:
        page.goto(server.url)
        assert counts(in_cell(page)) == counts_at(frame, 0.3)
    finally:
        server.stop()
