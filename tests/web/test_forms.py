"""Declared forms, and how their refusals are worded."""

import datetime

import httpx
import pytest
from fastapi import FastAPI, UploadFile
from pydantic import Field

from station.bridge import Seat
from station.errors import InputError
from station.web.forms import FormModel, Posted, Several, Whole
from station.web.replies import explain_errors
from tests.support.event_loop import run_coroutine


class Sample(FormModel):
    first_board: Whole
    pairs: Whole | None = Field(None, title="The number of pairs")
    name: str = Field("", max_length=5)
    dealer: Seat = Seat.NORTH
    date: datetime.date | None = None
    ticked: bool = False
    copies: list[Whole] = Field(default_factory=list)
    pair: dict[Whole, Several[str]]


@pytest.fixture
def post():
    app = FastAPI()
    explain_errors(app)

    @app.post("/")
    def echo(form: Posted[Sample], file: UploadFile | None = None):
        return form.model_dump(exclude_defaults=True) | ({"file": file.filename} if file else {})

    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    return lambda fields, **more: run_coroutine(client.post("/", data=fields, **more))


def test_blank_fields_take_their_defaults_and_the_rest_are_typed(post):
    sent = {"first_board": " 7 ", "pairs": " ", "date": "", "ticked": "on", "copies": ["2", "3"]}
    sent |= {"pair-4": ["Ann", ""], "pair-5": "Bob", "reason": "not the form's own"}
    assert post(sent, files={"file": ("a.pbn", b"")}).json() == {
        "first_board": 7,
        "ticked": True,
        "copies": [2, 3],
        "pair": {"4": ["Ann", ""], "5": ["Bob"]},
        "file": "a.pbn",
    }


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"first_board": ""}, "The first board is missing."),
        ({"first_board": "x" * 99}, f"The first board must be a whole number, not '{'x' * 20}'."),
        ({"pairs": "1.5"}, "The number of pairs must be a whole number, not '1.5'."),
        ({"pairs": "-1"}, "The number of pairs must be at least 0, not '-1'."),
        ({"pairs": "9" * 12}, "The number of pairs must be at most 999,999,999, not '999999999999'."),
        ({"name": "Hortensia"}, "The name may have at most 5 characters."),
        ({"dealer": "X"}, "The dealer must be 'N', 'E', 'S' or 'W', not 'X'."),
        ({"date": "Tuesday"}, "The date must be a date, such as 2025-03-31, not 'Tuesday'."),
        ({"copies": ["1", "two"]}, "The copies must be a whole number, not 'two'."),
    ],
)
def test_a_refusal_is_one_sentence_that_names_the_field(post, fields, sentence):
    fields = {"first_board": "1"} | fields
    reply = post(fields)
    assert (reply.status_code, reply.json()) == (422, {"error": sentence})
    with pytest.raises(InputError) as raised:
        Sample.read(fields)
    assert str(raised.value) == sentence
