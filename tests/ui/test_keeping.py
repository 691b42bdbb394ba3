"""What a browser keeps of a review, what comes back from it, and what is shown when nothing can."""

import hashlib
import json
import secrets
from dataclasses import replace

import pytest

from cutline import CutlineError
from cutline.intake.read import File
from cutline.ui.controls import navigation
from cutline.ui.session import keeping, loading
from cutline.ui.session.samples import sample
from cutline.ui.session.store import PER_VISITOR, STORE
from tests.data import binary_frame
from tests.screen import Visitor, csv, text_of
from tests.ui.test_api import post
from tests.ui.visits import as_file, download, labels_frame, newcomer, remarks, upload

SCORES = b"id;p;q\n1;0,9;0,1\n2;0,6;0,2\n3;0,35;0,3\n4;0,2;0,4\n"
TRUTH = b"id,sick\n4,no\n3,yes\n2,no\n1,yes\n"
READ_WITH = {"format": "cutline-settings", "version": 2, "roles": {"truth": ["sick"], "score": ["p"]}}
SETTINGS = READ_WITH | {"settings": {"threshold": "0.3", "cost_fn": 7}, "report": {"title": "March"}}
# Browsers hold records like this one. Never change it: a new shape needs a new version.
VERSION_1 = {
    "format": "cutline-review",
    "version": 1,
    "id": "abc",
    "revision": 12,
    "changed": 1_700_000_000.5,
    "name": "scores.csv",
    "rows": 4,
    "size": len(SCORES + TRUTH),
    "files": [{"name": "scores.csv", "size": len(SCORES)}],
    "truth": {"name": "truth.csv", "size": len(TRUTH)},
    "sha256": hashlib.sha256(SCORES + TRUTH).hexdigest(),
    "read_with": json.dumps(READ_WITH),
    "settings": json.dumps(SETTINGS),
    "selected": {"cell": "fp"},
}


def restored(record, content):
    return keeping.restored(secrets.token_hex(), record["id"], json.dumps(record).encode(), content)


def test_version_1_opens_and_is_what_is_written():
    workspace = restored(VERSION_1, SCORES + TRUTH)
    point = workspace.binary.measured.point
    assert (point.tp, point.fp, point.fn, point.tn) == (2, 1, 0, 1)
    assert (workspace.settings.cost_fn, workspace.options.report.title) == (7, "March")
    settings_files = {"read_with": "", "settings": ""}
    assert keeping.record(workspace) | settings_files == VERSION_1 | settings_files
    assert keeping.content(workspace.dataset) == SCORES + TRUTH


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"version": 2}, "kept_version"),
        ({"sha256": "0"}, "kept_damaged"),
        ({"truth": None}, "kept_damaged"),
        ({"files": [{}]}, "kept_damaged"),
        ({"settings": None}, "kept_damaged"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(change, code):
    with pytest.raises(CutlineError) as refusal:
        restored(VERSION_1 | change, SCORES + TRUTH)
    assert refusal.value.code == code


def two_files_and_a_truth():
    frame = binary_frame(120)
    visitor = Visitor()
    files = [as_file(frame[["id", score]], f"{score}.csv") for score in ("score_b", "score_a")]
    visitor.workspace = loading.load_predictions(visitor.workspace, files)
    return visitor.upload_truth(csv(frame[["id", "label"]][::-1])).set(cost_fn=4, choose="cost", title="T")


def roles_and_names():
    visitor = Visitor().upload(csv(binary_frame(120))).set(group="region", min_recall="80%")
    visitor.do("role", "score_a", "lower_is_positive").do("rename", "score_b", "Bee").do("option", "positive", "0")
    return visitor.do("threshold", "Bee", "0.31").do("agree", "", "auc>=0.6").do("select", "cell", "fp")


def labels():
    return Visitor().upload(csv(labels_frame(80))).set(focus="law").do("threshold", "law", "0.2")


def carried_over():
    return Visitor().upload(csv(binary_frame(90))).set(cost_fn=9, threshold=0.3).upload(csv(binary_frame(80, seed=1)))


@pytest.mark.parametrize("visit", [two_files_and_a_truth, roles_and_names, labels, carried_over])
def test_what_comes_back_gives_the_same_answers(visit):
    before = visit().workspace
    after = restored(keeping.record(before), keeping.content(before.dataset))
    assert (after.options, after.selected) == (before.options, before.selected)
    assert keeping.record(after) == keeping.record(before)
    for name in ("metrics.json", "decisions.csv", "cutline-settings.json"):
        assert download(after, name) == download(before, name)


def test_roles_that_would_now_be_guessed_otherwise_stay_as_they_were():
    before = Visitor().upload(csv(binary_frame(80))).do("option", "positive", "0").workspace
    guessing = json.dumps({"format": "cutline-settings", "version": 2})
    after = restored(keeping.record(before) | {"read_with": guessing}, keeping.content(before.dataset))
    assert after.dataset.rows.data.roles == before.dataset.rows.data.roles


def test_a_second_tabs_restore_does_not_undo_the_firsts_change():
    workspace = upload(newcomer(), binary_frame(60))
    record = post(workspace, "record", b"").body
    assert post(workspace, "content", b"", name="another digest").status_code == 409
    body = record + b"\n" + post(workspace, "content", b"", name=json.loads(record)["sha256"]).body
    post(workspace, "forget", b"")
    assert post(workspace, "set", b"5", name="cost_fn").status_code == 410
    post(workspace, "restore", body)
    post(workspace, "set", b"5", name="cost_fn")
    assert json.loads(post(workspace, "restore", body).body) == {"data": workspace.id, "version": 1}
    assert STORE.get(workspace.owner, workspace.id).settings.cost_fn == 5


def test_another_owner_of_the_same_id_gets_a_workspace_of_their_own():
    workspace = upload(newcomer(), binary_frame(60))
    other = STORE.restore(restored(keeping.record(workspace), keeping.content(workspace.dataset)))
    assert STORE.get(workspace.owner, workspace.id) is workspace
    assert STORE.get(other.owner, workspace.id) is other


@pytest.mark.parametrize("asks", [False, True], ids=["at once", "after a question"])
def test_a_sixth_upload_names_the_one_it_pushed_out_whose_pages_then_show_no_data(asks):
    first = Visitor().upload(csv(binary_frame(40)), "first.csv")
    workspace = first.workspace
    for number in range(PER_VISITOR - 1):
        workspace = upload(workspace, binary_frame(40), f"{number}.csv")
    assert not workspace.pushed_out
    visitor = Visitor()
    visitor.workspace = STORE.open(workspace.owner, sample("diabetes"))
    frame = binary_frame(40)
    if asks:
        visitor.upload(csv(frame[["id", "score_a"]])).upload_truth(csv(frame[["id", "label"]]))
    else:
        visitor.upload(csv(frame))
    assert "the server dropped first.csv" in " ".join(remarks(visitor.workspace))
    for name in navigation.WORK_PAGES:
        page = first.page(name)
        assert (page.html, page.explorer) == ("", None)
        assert "Newer uploads pushed it out" in text_of(page.bar)


def test_an_old_link_to_a_sample_opens_that_sample_and_one_to_a_served_file_no_other():
    visitor = Visitor()
    STORE.forget(visitor.workspace)
    assert "diabetes.csv is shown as it starts" in text_of(visitor.page("report").bar)
    served = replace(upload(newcomer(), binary_frame(40), "served.csv").dataset, is_shared=True)
    visitor.workspace = STORE.open("before the restart", served)
    visitor.workspace = replace(visitor.workspace, owner="after the restart")
    page = visitor.page("report")
    assert page.html == ""
    assert "Cutline was restarted" in text_of(page.bar)


@pytest.mark.parametrize("order", [1, -1])
def test_predictions_and_their_settings_file_can_be_dropped_together(order):
    author = roles_and_names()
    files = [File("scores.csv", csv(binary_frame(120))), File("any name", author.download("cutline-settings.json"))]
    colleague = loading.load_dropped(carried_over().workspace, files[::order])
    assert json.loads(download(colleague, "metrics.json"))["models"] == author.results()["models"]


def test_settings_alone_apply_to_the_open_data_and_two_are_refused():
    workspace = upload(newcomer(), binary_frame(60))
    content = json.dumps({"format": "cutline-settings", "version": 2, "settings": {"cost_fn": 7}}).encode()
    with pytest.raises(CutlineError, match="all settings files"):
        loading.load_dropped(workspace, [File("a.json", content), File("b.json", content)])
    assert loading.load_dropped(workspace, [File("a.json", content)]) is workspace
    assert workspace.settings.cost_fn == 7
