"""The words that options choose from. They need no pandas, so the command can read its options before that loads."""

from typing import Literal, get_args

Task = Literal["binary", "multiclass", "multilabel", "regression"]
TASKS: tuple[Task, ...] = get_args(Task)
ScoreMeaning = Literal["positive", "confidence"]
SCORE_MEANINGS: tuple[ScoreMeaning, ...] = get_args(ScoreMeaning)
DateOrder = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
Every = Literal["day", "week", "month", "quarter", "year"]
EVERY: tuple[Every, ...] = get_args(Every)
