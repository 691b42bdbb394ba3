"""Addresses, and what the browser is sent."""

import json

import pytest
from cutline.learn.cases import MOST_CASES, WORKED_EXAMPLE, Cases
from cutline.learn.course import LESSONS, Place

from cutline.learn.payload import lesson_payload
from cutline.text import LANGUAGES, Translator

t = Translator("en")
LARGEST_TABLE = ",".join(f"{'pn'[index % 2]}{index}" for index in range(MOST_CASES))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("key", LESSONS)
def test_every_frame_is_complete_and_the_payload_is_small(key, language):
    payload = lesson_payload(Place.from_query({"lesson": key, "cases": LARGEST_TABLE}, Translator(language)))
    text = json.dumps(payload, allow_nan=False)
    assert len(text) < 1_000_000
    for track in payload["tracks"].values():
        assert len(track["frames"]) == len(track["stops"])
        assert not any("nan" in (frame["sentence"] + frame["readout"]).split() for frame in track["frames"])
    for drag in payload["drags"].values():
        assert len(drag["x"] or drag["y"]) == len(payload["tracks"][drag["slider"]]["stops"])


@pytest.mark.parametrize("key", LESSONS)
def test_an_address_brings_back_every_stop(key):
    start = Place.from_query({"lesson": key}, t)
    assert start.query() == {"lesson": key}
    for slider in start.lesson.sliders():
        for stop in slider.stops:
            place = Place(start.lesson, {**start.position, slider.name: stop})
            assert Place.from_query(place.query(), t) == place


@pytest.mark.parametrize("bad", ["", "x", "nan", "inf", "-1", "1e999", "<b>"])
def test_bad_values_take_their_defaults(bad):
    assert Place.from_query({"lesson": bad, "threshold": bad, "cases": bad}, t) == Place.from_query({}, t)


def test_a_value_between_stops_takes_the_nearest():
    assert Place.from_query({"threshold": "0.333"}, t).position == {"threshold": 0.33}


@pytest.mark.parametrize("text", ["p1", "p1,p2", "p1,n", "p1,x2,n0", "pnan,n1", "pinf,n1", "p1e9,n1", "p0.12345,n1"])
def test_unusable_tables_are_refused(text):
    assert Cases.parse(text) is None


def test_a_table_keeps_its_order_and_its_limit():
    assert str(Cases.parse("n0.25,p-3,p12")) == "n0.25,p-3,p12"
    assert Cases.parse(str(WORKED_EXAMPLE)) == WORKED_EXAMPLE
    assert Cases.parse(f"{LARGEST_TABLE},p1") is None
