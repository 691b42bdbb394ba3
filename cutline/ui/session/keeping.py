"""A review as a browser keeps it, and the workspace that is made from it again.

It has two parts: a record in JSON, and the content, which is the files' bytes one after the other with the truth last.
Records of every version must open in all later releases.
"""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any

from cutline.analysis.cache import cached
from cutline.analysis.options import Options
from cutline.intake.read import File
from cutline.text import language_for
from cutline.text.messages import CutlineError
from cutline.ui.session.dataset import Dataset, Intake, Pending, attempt
from cutline.ui.session.loading import not_applied
from cutline.ui.session.store import SAMPLE_PREFIX
from cutline.ui.session.workspace import NEXT_SETTINGS, Receipt, Workspace

FORMAT = "cutline-review"
VERSION = 1


def can_be_kept(workspace: Workspace) -> bool:
    """Samples, and the data that the server was started on, are not the visitor's to keep."""
    return not workspace.id.startswith(SAMPLE_PREFIX)


def summary(workspace: Workspace) -> dict[str, Any]:
    """What a list of reviews needs. `changed` is in seconds since 1970."""
    return {
        "id": workspace.id,
        "revision": workspace.version,
        "changed": workspace.changed_at,
        "name": workspace.dataset.intake.name,
        "rows": workspace.dataset.rows.data.rows,
        "size": sum(map(len, _contents(workspace.dataset))),
    }


def record(workspace: Workspace) -> dict[str, Any]:
    """`read_with` and `settings` are settings files: what the files were read under, and what is in force."""
    intake = workspace.dataset.intake
    return {
        "format": FORMAT,
        "version": VERSION,
        **summary(workspace),
        "files": [_entry(file) for file in intake.files],
        "truth": _entry(intake.truth) if intake.truth else None,
        "sha256": digest(workspace.dataset),
        "read_with": intake.options.to_json(),
        "settings": workspace.dataset.with_guesses(workspace.options).to_json(),
        "selected": {name: value for name, value in workspace.selected.items() if name != NEXT_SETTINGS},
    }


def content(dataset: Dataset) -> bytes:
    return b"".join(_contents(dataset))


@cached(keep=1)
def digest(dataset: Dataset) -> str:
    """The SHA-256 digest of the content."""
    running = hashlib.sha256()
    for part in _contents(dataset):
        running.update(part)
    return running.hexdigest()


def _contents(dataset: Dataset) -> list[bytes]:
    """An upload is always bytes. Only the data that the server was started on can be anything else."""
    files = (*dataset.intake.files, dataset.intake.truth)
    return [file.content for file in files if file and isinstance(file.content, bytes)]


def _entry(file: File) -> dict[str, Any]:
    assert isinstance(file.content, bytes)
    entry = {"name": file.name, "size": len(file.content)}
    if file.language != "en":
        entry["language"] = file.language
    return entry


@dataclass(frozen=True)
class _Kept:
    intake: Intake
    options: Options
    selected: dict[str, str]
    revision: int
    changed_at: float


def restored(owner: str, workspace_id: str, record_text: bytes, kept_content: bytes) -> Workspace:
    """The workspace as it was, under the id that its links name."""
    try:
        kept = _parsed(json.loads(record_text), kept_content)
    except CutlineError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise CutlineError("kept_damaged") from None
    dataset = _read_as_before(kept).with_settings(kept.options.settings)
    return Workspace(
        owner,
        dataset,
        replace(dataset.options, screen=kept.options.screen, report=kept.options.report),
        selected=kept.selected,
        receipt=Receipt(notes=tuple(not_applied(dataset))),
        id=workspace_id,
        version=kept.revision,
        changed_at=kept.changed_at,
    )


def _parsed(document: dict[str, Any], kept_content: bytes) -> _Kept:
    if document["format"] != FORMAT:
        raise CutlineError("kept_damaged")
    if document["version"] != VERSION:
        raise CutlineError("kept_version")
    if hashlib.sha256(kept_content).hexdigest() != document["sha256"] or not document["files"]:
        raise CutlineError("kept_damaged")
    files = []
    start = 0
    for entry in filter(None, [*document["files"], document["truth"]]):
        language = language_for(entry.get("language"))
        files.append(File(str(entry["name"]), kept_content[start : start + entry["size"]], language=language))
        start += entry["size"]
    if start != len(kept_content):
        raise CutlineError("kept_damaged")
    truth = files.pop() if document["truth"] else None
    return _Kept(
        Intake(tuple(files), truth, Options.from_json(document["read_with"].encode())),
        Options.from_json(document["settings"].encode()),
        {name: str(value) for name, value in document["selected"].items()},
        int(document["revision"]),
        float(document["changed"]),
    )


def _read_as_before(kept: _Kept) -> Dataset:
    """Guesses stay guesses, with their reasons. Where a later release would guess otherwise, the old ones are given."""
    outcome = attempt(kept.intake)
    if isinstance(outcome, Dataset):
        now = outcome.with_guesses(outcome.options)
        if (now.reading, now.roles) == (kept.options.reading, kept.options.roles):
            return outcome
    outcome = attempt(replace(kept.intake, options=kept.options))
    if isinstance(outcome, Pending):
        raise outcome.error
    return outcome
