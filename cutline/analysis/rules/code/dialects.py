"""The databases that a rule can be written for, and how they differ beyond what SQLGlot knows."""

from dataclasses import dataclass
from typing import Literal

SqlDialect = Literal[
    "portable",
    "duckdb",
    "sqlite",
    "postgres",
    "mariadb",
    "mysql",
    "bigquery",
    "clickhouse",
    "databricks",
    "redshift",
    "snowflake",
    "spark",
    "trino",
    "tsql",
]


@dataclass(frozen=True)
class Database:
    title: str
    writer: str
    """SQLGlot's dialect."""
    nan_test: Literal["text", "function"] | None
    """Whether NaN is found by comparing with 'NaN' or by a function. None where a column cannot hold it."""
    is_tested: bool = False
    has_greatest: bool = True
    has_loose_types: bool = False
    """Whether numbers may be stored as text, and compared as text without an error."""
    prints_float32: bool = False
    """Whether a float32 that is cast to text is the shortest decimal that stands for it."""
    has_loose_collation: bool = False
    """Whether different texts, such as two emoji, compare as equal by default."""
    has_national_text: bool = False
    """Whether Unicode needs a type and a literal of its own."""


DATABASES: dict[SqlDialect, Database] = {
    "portable": Database(
        "DuckDB, SQLite, PostgreSQL",
        "postgres",
        "text",
        is_tested=True,
        has_greatest=False,
        has_loose_types=True,
        prints_float32=True,
    ),
    "duckdb": Database("DuckDB", "duckdb", "text", is_tested=True, prints_float32=True),
    "sqlite": Database("SQLite", "sqlite", None, is_tested=True, has_loose_types=True),
    "postgres": Database("PostgreSQL", "postgres", "text", is_tested=True, prints_float32=True),
    "mariadb": Database("MariaDB", "mysql", None, is_tested=True, has_loose_collation=True),
    "mysql": Database("MySQL", "mysql", None, has_loose_collation=True),
    "bigquery": Database("BigQuery", "bigquery", "function"),
    "clickhouse": Database("ClickHouse", "clickhouse", "function"),
    "databricks": Database("Databricks", "databricks", "function"),
    "redshift": Database("Redshift", "redshift", "text"),
    "snowflake": Database("Snowflake", "snowflake", "text"),
    "spark": Database("Spark", "spark", "function", is_tested=True),
    "trino": Database("Trino", "trino", "function"),
    "tsql": Database("SQL Server", "tsql", None, has_national_text=True),
}
