"""Databases that run a query on a table named predictions. `.ci/databases` starts the two servers."""

import os
import sqlite3
import uuid
from contextlib import closing, contextmanager

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

NAMES = ("duckdb", "sqlite", "postgres", "mariadb")
_TYPES = {"float32": "REAL", "float64": "DOUBLE PRECISION", "int64": "BIGINT", "bool": "BOOLEAN", "boolean": "BOOLEAN"}


class Database:
    def __init__(self, name, connection):
        self.name = name
        self.cursor = connection.cursor()

    def load(self, frame):
        columns = ", ".join(f"{self._quoted(name)} {self._type(cells)}" for name, cells in frame.items())
        self.cursor.execute("DROP TABLE IF EXISTS predictions")
        self.cursor.execute(f"CREATE TEMPORARY TABLE predictions (position_ INTEGER, {columns})")
        has_nan = self.name != "mariadb"
        rows = zip(range(len(frame)), *(_values(cells, has_nan) for _, cells in frame.items()), strict=True)
        mark = "?" if self.name in ("duckdb", "sqlite") else "%s"
        row = f"({', '.join([mark] * (frame.shape[1] + 1))})"
        values = [value for cells in rows for value in cells]
        self.cursor.execute(f"INSERT INTO predictions VALUES {', '.join([row] * len(frame))}", values)

    def run(self, sql):
        """The result, in the order of the rows that were loaded."""
        self.cursor.execute(sql)
        names = [column[0] for column in self.cursor.description]
        rows = sorted(map(list, self.cursor.fetchall()), key=lambda row: row[0])
        return pd.DataFrame(rows, columns=names, dtype=object).iloc[:, 1:]

    def _quoted(self, name):
        quote = "`" if self.name == "mariadb" else '"'
        return quote + name.replace(quote, 2 * quote) + quote

    def _type(self, cells):
        if self.name == "mariadb" and cells.dtype == np.float32:
            return "FLOAT"
        return _TYPES.get(str(cells.dtype), "TEXT")


class Spark:
    def __init__(self, session):
        self.session = session

    def load(self, frame):
        columns = {name: pa.array(_values(cells, True), pa.array(cells).type) for name, cells in frame.items()}
        unnamed = pa.table(list(columns.values()), names=[f"c{position}" for position in range(len(columns))])
        self.session.createDataFrame(unnamed).toDF(*columns).createOrReplaceTempView("predictions")

    def run(self, sql):
        result = self.session.sql(sql)
        return pd.DataFrame(map(list, result.collect()), columns=result.columns, dtype=object)


def _values(cells, has_nan):
    """Missing numbers are NULL and NaN by turns, where the database has both."""
    values = cells.tolist()
    for position in np.flatnonzero(cells.isna()):
        values[position] = float("nan") if has_nan and cells.dtype.kind == "f" and position % 2 else None
    return values


@contextmanager
def opened(name):
    connect = {"duckdb": duckdb.connect, "sqlite": _sqlite, "postgres": _postgres, "mariadb": _mariadb}[name]
    with closing(connect()) as connection:
        yield Database(name, connection)


def _sqlite():
    return sqlite3.connect(":memory:")


def _servers_folder():
    folder = os.environ.get("CUTLINE_TEST_DATABASES")
    if not folder:
        pytest.skip("needs the servers of .ci/databases")
    return folder


def _postgres():
    folder = _servers_folder()
    import pg8000.dbapi

    connection = pg8000.dbapi.connect("cutline", database="postgres", unix_sock=f"{folder}/.s.PGSQL.5432")
    connection.autocommit = True
    return connection


def _mariadb():
    folder = _servers_folder()
    import pymysql

    connection = pymysql.connect(user="cutline", unix_socket=f"{folder}/mariadb.sock", autocommit=True)
    name = f"test_{uuid.uuid4().hex}"
    connection.cursor().execute(f"CREATE DATABASE {name}")
    connection.select_db(name)
    return connection
