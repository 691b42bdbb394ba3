"""A visitor's first steps, on the workspace itself."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from cutline.intake.read import File
from cutline.text import Translator
from cutline.ui.http import downloads
from cutline.ui.session import loading
from cutline.ui.session.samples import sample
from cutline.ui.session.store import STORE

ENGLISH = Translator("en")


def awaited(call):
    # After a browser test, Playwright's event loop is still running in this thread.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, call).result()


def messages_from(app, header, value):
    """What a web app sends for a GET of its root with this one header."""
    scope = {"type": "http", "method": "GET", "path": "/", "headers": [(header, value.encode())], "query_string": b""}
    sent = []

    async def send(message):
        sent.append(message)

    awaited(app(scope, None, send))
    return sent


def newcomer(name="breast_cancer"):
    return STORE.open(secrets.token_hex(), sample(name))


def as_file(frame, name):
    return File(name, frame.to_csv(index=False).encode())


def upload(workspace, frame, name="scores.csv"):
    return loading.load_predictions(workspace, [as_file(frame, name)])


def download(workspace, name):
    return downloads.download(name, workspace, ENGLISH)[1]


def remarks(workspace):
    return [note.text(ENGLISH) for note in workspace.remarks]


def labels_frame(rows=200):
    """Two labels, each with scores and with a predicted column that was cut at 0.7."""
    random = np.random.default_rng(0)
    columns = {}
    for label in ("art", "law"):
        truth = random.random(rows) < 0.4
        score = 1 / (1 + np.exp(1 - random.normal(2 * truth)))
        columns |= {f"true_{label}": truth * 1, f"score_{label}": score, f"pred_{label}": (score >= 0.7) * 1}
    return pd.DataFrame(columns)
