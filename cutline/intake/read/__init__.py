"""Files to one table: the one way in for the app, the command and Python."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

import pandas as pd

from cutline.intake import limits
from cutline.intake.numbers import DecimalMark
from cutline.intake.read.formats import read_bytes
from cutline.intake.read.join import join
from cutline.intake.read.tidy import distinct_names, numbered, tidy
from cutline.intake.table import Source, Table
from cutline.text.messages import CutlineError, Note, QuestionError, distinct

_PART = re.compile(r"part[-_.]?\d.*\.parquet")


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What a file may leave open."""

    sheet: str | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    truth_sheet: str | None = None
    join_on: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: "bytes | pd.DataFrame | tuple[File, ...]"
    """Several files are the parts of one table."""
    notes: tuple[Note, ...] = ()
    is_hashed: bool = True
    """Only a report needs that."""
    _last_read: dict[Reading, Table] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path) -> "File":
        """A file, or a folder of Parquet parts."""
        try:
            paths = [each for each in sorted(path.rglob("*.parquet")) if each.name[0] not in "._" and each.is_file()]
            limits.require_bytes(sum(each.stat().st_size for each in paths or [path]), "file_too_large")
            parts = tuple(cls(each.relative_to(path).as_posix(), each.read_bytes()) for each in paths)
            return cls(path.name.encode(errors="replace").decode(), parts or path.read_bytes())
        except OSError as error:
            raise CutlineError("cannot_open", file=str(path), reason=error.strerror) from None

    def table(self, reading: Reading) -> Table:
        own = replace(reading, truth_sheet=None, join_on=())
        if (found := self._last_read.get(own)) is None:
            found, digest = self._read(own)
            source = replace(found.sources[0], name=self.name, sha256=digest)
            self._last_read.clear()
            found = replace(found, sources=(source,), decimal=own.decimal or found.decimal, given_decimal=own.decimal)
            self._last_read[own] = found = tidy(replace(found, notes=(*self.notes, *found.notes)))
        return found

    def _read(self, reading: Reading) -> tuple[Table, str | None]:
        if isinstance(self.content, bytes):
            table = read_bytes(self.content, self.name, reading.sheet, reading.decimal, reading.encoding)
            return table, hashlib.sha256(self.content).hexdigest() if self.is_hashed else None
        if isinstance(self.content, pd.DataFrame):
            frame = self.content
            return numbered(frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame), None
        frames = []
        for part in self.content:
            # Spark keeps the columns that it partitions by in the folders' names.
            frames.append(part._read(reading)[0].frame.assign(**dict(re.findall(r"([^/=]+)=([^/]*)/", part.name))))
            limits.require_shape(sum(map(len, frames)), frames[-1].shape[1])
            if set(frames[-1].columns) != set(frames[0].columns):
                raise CutlineError("parts_differ", file=part.name)
        hashes = b"".join(hashlib.sha256(each.content).digest() for each in self.content if type(each.content) is bytes)
        return numbered(pd.concat(frames)), hashlib.sha256(hashes).hexdigest()

    @property
    def last_table(self) -> Table | None:
        return next(iter(self._last_read.values()), None)

    @property
    def size(self) -> int:
        """In memory, with the table that was read from it."""
        own = sum(each.size for each in self.content) if isinstance(self.content, tuple) else len(self.content)
        return own + sum(each.size for each in self._last_read.values())


def read_files(files: Sequence[File], truth: File | None = None, reading: Reading | None = None) -> Table:
    """Several files are one model each, unless they are named as the parts of one table."""
    reading = reading or Reading()
    if len(files) > 1 and all(_PART.fullmatch(each.name) for each in files):
        files = [File(files[0].name, tuple(files))]
    if len(files) > limits.MODELS:
        raise CutlineError("too_many_models", count=len(files), limit=limits.MODELS)
    tables = [each.table(reading) for each in files]
    table = tables[0] if len(tables) == 1 else _stacked(tables, reading.join_on[:1])
    if truth is None:
        return table
    try:
        truths = truth.table(replace(reading, sheet=reading.truth_sheet))
    except QuestionError as question:
        question.option = "truth_sheet"
        raise
    return join(table, truths, reading.join_on)


def _stacked(tables: Sequence[Table], join_on: tuple[str, ...]) -> Table:
    """One under the other, with a column that names each row's file."""
    sources: list[Source] = [each.sources[0] for each in tables]
    stems = distinct_names([PurePath(each.name.removesuffix(".gz")).stem for each in sources])
    *_, column = distinct_names([*{name for each in tables for name in each.columns}, "file"])
    frames = [each.frame.assign(**{column: stem}) for each, stem in zip(tables, stems, strict=True)]
    limits.require_shape(sum(map(len, frames)), len({name for each in frames for name in each.columns}))
    return tidy(
        replace(
            tables[0],
            frame=pd.concat(frames),
            sources=tuple(sources),
            notes=tuple(distinct([found for each in tables for found in each.notes])),
            decimal=tables[0].decimal if len({each.decimal for each in tables}) == 1 else None,
            rows_dropped=sum(each.rows_dropped for each in tables),
            file_column=column,
            join_on=join_on,
        ),
        has_stray_rows=False,
    )
