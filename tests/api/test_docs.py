import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from cutline.analysis.options import Options
from cutline.cli.group import cutline as command
from tests.cli.test_cli import run

ROOT = Path(__file__).parents[2]


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S)


def test_the_python_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for code in snippets("api.md", "python"):
        exec(code, names)
    assert names["counts"].table[names["counts"].weight].sum() == names["review"].to_dict()["rows"] == 20_000
    assert names["curve"].auc == pytest.approx(8 / 9)


def test_the_papers_table_and_figures_come_from_the_sample(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(*snippets("paper.md", "python"), names)
    sample = pd.read_csv("sample_data/breast_cancer.csv")
    sensitivity = (sample.logistic_size[sample.diagnosis == "malignant"] >= 0.2).mean()
    assert names["table"].set_index("logistic_size").loc["Sensitivity", "≥ 0.2"].startswith(f"{sensitivity:.3f} (")
    for figure in names["figures"]:
        models = [trace for trace in figure.data if trace.showlegend and trace.name.startswith("logistic")]
        assert len({trace.line.dash for trace in models}) == 2


def test_the_example_settings_file_loads():
    assert Options.from_json(snippets("cli.md", "json")[0].encode()).settings.cost_fn == 200


def test_every_option_is_documented():
    manual = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    options = [each.opts for sub in command.commands.values() for each in sub.params if each.opts[0].startswith("-")]
    assert [names for names in options if not any(name in manual for name in names)] == []


@pytest.mark.parametrize("page", ["walkthrough.md", "cli.md", "paper.md"])
def test_the_commands_run(page, tmp_path, monkeypatch):
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)
    for line in "".join(snippets(page, "sh")).replace("\\\n", "").splitlines():
        result = run(*shlex.split(line)[1:])
        assert result.exit_code == 0, (line, result.stderr)
    report = (tmp_path / "review.html").read_text(encoding="utf-8")
    assert page != "walkthrough.md" or ("✓ pass" in report and "✓ pass" in result.stdout)
