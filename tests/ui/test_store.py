import gc
import weakref

import pytest

from cutline import CutlineError
from cutline.intake.read import File
from cutline.ui.session.dataset import Intake, attempt
from cutline.ui.session.samples import SAMPLES, sample
from cutline.ui.session.store import PER_VISITOR, Store
from cutline.ui.session.workspace import Workspace
from tests.data import binary_frame


class Clock:
    now = 0.0

    def __call__(self):
        self.now += 0.001
        return self.now


def workspace(owner):
    dataset = attempt(Intake((File("scores.csv", binary_frame(50).to_csv(index=False).encode()),)))
    return Workspace(owner, dataset, dataset.options)


def test_only_the_owner_finds_a_workspace():
    store = Store(10**9, 60)
    upload = workspace("a")
    store.put(upload)
    assert store.get("a", upload.id) is store.get("a", None) is upload
    assert store.get("b", upload.id) is store.get("b", None) is None


def test_the_longest_idle_makes_room_and_an_oversized_file_evicts_nobody():
    first, second, third = map(workspace, "abc")
    store = Store(int(2.5 * first.size), 60, Clock())
    store.put(first)
    store.put(second)
    store.get("a", first.id)
    store.put(third)
    assert [store.get(owner, None) for owner in "abc"] == [first, None, third]
    store.most_bytes = first.size - 1
    with pytest.raises(CutlineError, match="needs more than"):
        store.put(workspace("d"))
    assert store.get("a", None) is first


def test_one_visitor_keeps_only_a_few_files_and_samples_displace_none():
    store = Store(10**9, 60, Clock())
    uploads = [workspace("a") for _ in range(PER_VISITOR + 1)]
    for upload in uploads:
        store.put(upload)
    for name in SAMPLES:
        store.open("a", sample(name))
    assert [store.get("a", upload.id) for upload in uploads] == [None, *uploads[1:]]


def test_idle_data_expires_and_is_freed():
    clock = Clock()
    store = Store(10**9, 60, clock)
    store.put(workspace("a"))
    data = weakref.ref(store.get("a", None).dataset.rows.data)
    clock.now = 50
    store.put(workspace("b"))
    clock.now = 100
    store.expire()
    gc.collect()
    assert (data(), store.get("a", None)) == (None, None)
    assert store.get("b", None) is not None
