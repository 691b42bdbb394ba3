"""Text that is not Unicode: the guess, what narrows it, and how it is kept and corrected."""

import json

import pytest
from click.testing import CliRunner

from cutline.cli.group import cutline
from cutline.intake.read import File, read_files
from cutline.ui.session import keeping, loading
from tests.intake.cases import ID, P, Y, csv, file, table, worded
from tests.ui.visits import newcomer

PAIRS = ["否 是", "阴性 阳性", "女 男", "好 坏", "正常 异常", "猫 狗", "良性 恶性", "无 有", "通过 拒绝", "负 正"]


def labelled(pair):
    return csv({"label": worded(Y, *pair.split()), "score": P})


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
@pytest.mark.parametrize("pair", PAIRS)
def test_chinese_labels_under_an_english_header_are_read_in_chinese(pair, encoding):
    read = read_files([File("a.csv", labelled(pair).encode(encoding), language="zh")])
    assert set(read.frame["label"]) == set(pair.split())
    assert read.encoding == ("gb18030" if encoding == "gbk" else None)


def run(*arguments):
    return CliRunner().invoke(cutline, ["evaluate", *map(str, arguments), "--json"])


def test_the_command_guesses_by_its_language_and_saves_the_encoding(tmp_path):
    path = tmp_path / "a.csv"
    settings = tmp_path / "settings.json"
    path.write_bytes(labelled("否 是").encode("gbk"))
    assert "--encoding" in run(path).output
    assert json.loads(run(path, "--lang", "zh", "--save-settings", settings).stdout)["positive"] == "是"
    assert json.loads(settings.read_bytes())["reading"]["encoding"] == "gb18030"
    assert json.loads(run(path, "--settings", settings).stdout)["positive"] == "是"


def test_an_encoding_that_garbles_utf8_gets_a_warning():
    [note] = table(labelled("正常 异常"), encoding="gb18030").notes
    assert (note.code, note.is_warning) == ("encoding_doubtful", True)


@pytest.mark.parametrize(("town", "shared"), [("Paris", "gb18030"), ("北京", None)])
def test_an_encoding_is_kept_only_if_it_reads_every_file(town, shared):
    truth = File("truth.csv", csv({"id": ID, "label": worded(Y, "否", "是")}).encode("gbk"), language="zh")
    assert read_files([file({"id": ID, "town": town, "score": P})], truth).encoding == shared


def test_a_kept_review_is_read_in_the_language_of_its_upload():
    upload = File("a.csv", labelled("否 是").encode("gbk"), language="zh")
    workspace = loading.load_predictions(newcomer(), [upload])
    assert json.loads(keeping.record(workspace)["settings"])["reading"]["encoding"] == "gb18030"
    record = json.dumps(keeping.record(workspace)).encode()
    data = keeping.restored(workspace.owner, workspace.id, record, upload.content).dataset.rows.data
    assert (data.classes, data.notes[0].code) == (("是", "否"), "encoding_guessed")
