"""Files to one table: the one way in for the app, the command and Python."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

import pandas as pd

from cutline.intake import limits, vocabulary
from cutline.intake.numbers import DecimalMark
from cutline.intake.read.formats import read_bytes
from cutline.intake.read.join import join, join_by_order, require_same_order
from cutline.intake.read.returned import is_drawn_from, with_labels_of
from cutline.intake.read.tidy import distinct_names, numbered, tidy
from cutline.intake.table import Table
from cutline.text import Language
from cutline.text.messages import CutlineError, Note, QuestionError, distinct

_PART = re.compile(r"part[-_.]?\d.*\.parquet")
# Spark keeps the columns that it partitions by in the folders' names, as in `year=2024/`.
_PARTITION = re.compile(r"([^/=]+)=([^/]*)/")


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The user's choices of how to read a file. What is not chosen is detected."""

    sheet: str | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    truth_sheet: str | None = None
    join_on: tuple[str, ...] = ()
    join_by_order: bool = False


@dataclass(frozen=True, eq=False)
class File:
    """A named input, which remembers the last table that was read from it."""

    name: str
    content: "bytes | pd.DataFrame | tuple[File, ...]"
    """Several files are the parts of one table."""
    notes: tuple[Note, ...] = ()
    is_hashed: bool = True
    """Whether to compute the SHA-256 digest, which only a report needs."""
    language: Language = "en"
    """What its user works in, which narrows the guess of its encoding."""
    _last_read: dict[Reading, Table] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path) -> "File":
        """A file, or a folder of Parquet parts."""
        try:
            part_paths = [
                part for part in sorted(path.rglob("*.parquet")) if part.name[0] not in "._" and part.is_file()
            ]
            name = path.name.encode(errors="replace").decode()
            if not part_paths:
                limits.require_bytes(path.stat().st_size, "file_too_large")
                return cls(name, path.read_bytes())
            limits.require_bytes(sum(part.stat().st_size for part in part_paths), "file_too_large")
            return cls(name, tuple(cls(part.relative_to(path).as_posix(), part.read_bytes()) for part in part_paths))
        except OSError as error:
            raise CutlineError("cannot_open", file=str(path), reason=error.strerror) from None

    def table(self, reading: Reading) -> Table:
        """The tidied table. The choices that concern a truth file play no part."""
        reading = replace(reading, truth_sheet=None, join_on=(), join_by_order=False)
        table = self._last_read.get(reading)
        if table is not None:
            return table
        table, digest = self._read(reading)
        self._last_read.clear()
        table = replace(
            table,
            sources=(replace(table.sources[0], name=self.name, sha256=digest),),
            notes=(*self.notes, *table.notes),
            decimal=reading.decimal or table.decimal,
            given_decimal=reading.decimal,
        )
        table = tidy(table)
        self._last_read[reading] = table
        return table

    def _read(self, reading: Reading) -> tuple[Table, str | None]:
        """The table as it stands in the file, and the file's SHA-256 digest if it has one."""
        if isinstance(self.content, bytes):
            table = read_bytes(self.content, self.name, reading.sheet, reading.decimal, reading.encoding, self.language)
            digest = hashlib.sha256(self.content).hexdigest() if self.is_hashed else None
            return table, digest
        if isinstance(self.content, pd.DataFrame):
            frame = self.content
            if any(frame.index.names):
                frame = frame.reset_index(allow_duplicates=True)
            return numbered(frame), None
        return self._read_parts(self.content, reading)

    @staticmethod
    def _read_parts(parts: Sequence["File"], reading: Reading) -> tuple[Table, str]:
        """The parts one under the other, and the digest of their digests."""
        frames = []
        for part in parts:
            table, _ = part._read(reading)
            partition_columns = dict(_PARTITION.findall(part.name))
            frame = table.frame.assign(**partition_columns)
            frames.append(frame)
            limits.require_shape(sum(map(len, frames)), frame.shape[1])
            if set(frame.columns) != set(frames[0].columns):
                raise CutlineError("parts_differ", file=part.name)
        digests = b"".join(hashlib.sha256(part.content).digest() for part in parts if isinstance(part.content, bytes))
        return numbered(pd.concat(frames)), hashlib.sha256(digests).hexdigest()

    @property
    def last_table(self) -> Table | None:
        return next(iter(self._last_read.values()), None)

    @property
    def size(self) -> int:
        """The bytes that it takes in memory, with the table that was read from it."""
        table_size = sum(table.size for table in self._last_read.values())
        if isinstance(self.content, tuple):
            return table_size + sum(part.size for part in self.content)
        return table_size + len(self.content)


def read_files(files: Sequence[File], truth: File | None = None, reading: Reading | None = None) -> Table:
    """The files as one table, joined to the file of true values if there is one.

    Several files are one model each, unless they are named as the parts of one table, or one is a sample of the other.
    """
    reading = reading or Reading()
    if len(files) > 1 and all(_PART.fullmatch(file.name) for file in files):
        files = [File(files[0].name, tuple(files))]
    limits.require_models(len(files))
    tables = [file.table(reading) for file in files]
    if len(tables) == 2 and truth is None:
        sample, whole = sorted(tables, key=lambda table: len(table.frame))
        if is_drawn_from(sample, whole):
            return with_labels_of(sample, whole, reading.join_on)
    if reading.join_by_order:
        for other in tables[1:]:
            require_same_order(tables[0], other)
    table = tables[0]
    if len(tables) > 1:
        # With a truth file, a second name is that of its id.
        table = _stacked(tables, reading.join_on[:1] if truth else reading.join_on)
        table = replace(table, is_joined_by_order=reading.join_by_order)
    if truth is None:
        return table
    try:
        truths = truth.table(replace(reading, sheet=reading.truth_sheet))
    except QuestionError as question:
        question.option = "truth_sheet"
        raise
    if is_drawn_from(truths, table):
        return with_labels_of(truths, table, reading.join_on)
    if reading.join_by_order:
        require_same_order(tables[0], truths)
        return join_by_order(table, truths)
    return join(table, truths, reading.join_on)


def model_names(file_names: Sequence[str]) -> list[str]:
    """What each file's model is called, where each file has one."""
    return distinct_names([PurePath(name.removesuffix(".gz")).stem for name in file_names])


def _stacked(tables: Sequence[Table], join_on: tuple[str, ...]) -> Table:
    """The tables one under the other, with a column that names each row's file."""
    sources = tuple(table.sources[0] for table in tables)
    stems = model_names([source.name for source in sources])
    frames = _named_alike(tables, join_on)
    taken_names = {name for frame in frames for name in frame.columns}
    file_column = distinct_names([*taken_names, "file"])[-1]
    frames = [frame.assign(**{file_column: stem}) for frame, stem in zip(frames, stems, strict=True)]
    limits.require_shape(sum(map(len, frames)), len(taken_names) + 1)
    decimal_marks = {table.decimal for table in tables}
    stacked = replace(
        tables[0],
        frame=pd.concat(frames),
        sources=sources,
        notes=tuple(distinct([note for table in tables for note in table.notes])),
        decimal=tables[0].decimal if len(decimal_marks) == 1 else None,
        rows_dropped=sum(table.rows_dropped for table in tables),
        file_column=file_column,
        float32_in_files={
            stem: tuple(frame.select_dtypes("float32").columns) for frame, stem in zip(frames, stems, strict=True)
        },
        join_on=join_on,
    )
    return tidy(stacked, has_stray_rows=False)


def _named_alike(tables: Sequence[Table], join_on: tuple[str, ...]) -> list[pd.DataFrame]:
    """The frames with one name for the ids in `join_on`, and for ids whose names differ only in case."""
    spellings: dict[str, str] = {}
    frames = []
    for table in tables:
        new_names = {}
        for name, column in table.columns.items():
            if column.words & vocabulary.IDENTIFIER:
                new_names[name] = spellings.setdefault(vocabulary.fold(name), name)
        own_ids = [name for name in join_on if table.has(name)]
        if own_ids:
            new_names[table.column(own_ids[0]).name] = spellings.setdefault(vocabulary.fold(join_on[0]), join_on[0])
        elif join_on:
            raise QuestionError("file_lacks_id", "join_on", list(table.columns), file=table.name, column=join_on[0])
        frames.append(
            table.frame.rename(columns={old: new for old, new in new_names.items() if new not in table.columns})
        )
    return frames
