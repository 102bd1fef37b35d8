"""Requests for every route that the application has, made from the routes themselves.

A parameter gets its value by its name, from `SAMPLES`, and one that is not there gets 1. So a new route is
walked without a word being added here.
"""

import re
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from itertools import product

import pypdfium2
from fastapi import params
from fastapi.routing import APIRoute, iter_route_contexts
from pydantic import BaseModel
from starlette.routing import Mount

from station.web import server
from station.workflows.review.publications import DOCUMENTS

SAMPLES = {
    "back": "/evenings/1/boards",
    "date": "2025-03-04",
    "dealer": "N",
    "do": "start",
    "ew": "4",
    "format": "pbn",
    "method": "matchpoints",
    "missing": "",
    "movement": None,
    "numbers": "3",
    "order": "round",
    "pairs": None,
    "phase": "in play",
    "result": "3NTN= SA",
    "section": "",
    "switched": False,
    "vulnerability": "All",
}
_EVERY_VALUE = {"board": range(1, 7), "name": list(DOCUMENTS)}


@dataclass(frozen=True)
class Call:
    method: str
    route: str
    path: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    form: dict = field(default_factory=dict)
    json: dict = field(default_factory=dict)

    def __str__(self):
        values = (self.path, self.query, self.form, self.json)
        return f"{self.method} {self.route} {[each for each in values if each]}"

    def variations(self, values):
        """This call with each of its parameters in turn given each of the values."""
        for part in ("path", "query", "form", "json"):
            for name, value in product(getattr(self, part), values):
                yield replace(self, **{part: getattr(self, part) | {name: value}})


@dataclass(frozen=True)
class Seen:
    status: int
    kind: str
    headers: tuple
    text: str


def calls(hall):
    """At least one call for each route, and a GET both with and without its query."""
    for route in iter_route_contexts(server.create_app(hall.console).routes):
        if isinstance(route.original_route, Mount):
            assert route.path == "/static", "the walk cannot see into a mounted application"
            continue
        assert isinstance(route.original_route, APIRoute), f"the walk cannot call {route.path}"
        names = re.findall(r"{(\w+)}", route.path_format)
        query, form, json = _parameters(route.dependant)
        for method, values in product(sorted(route.methods), product(*(_path_values(n) for n in names))):
            call = Call(method, route.path_format, dict(zip(names, values, strict=True)), query, form, json)
            yield call
            if query:
                yield replace(call, query={})


def one_a_route(many):
    """The first call of each route, which is one with its query."""
    return list({(call.method, call.route): call for call in reversed(list(many))}.values())[::-1]


def _path_values(name):
    return _EVERY_VALUE.get(name, ["own" if name == "token" else 1])


def _parameters(dependant):
    query, form, json = {}, {}, {}
    for parameter in dependant.query_params:
        kind = parameter.field_info.annotation
        is_model = isinstance(kind, type) and issubclass(kind, BaseModel)
        query |= _samples(_inputs(kind) if is_model else [parameter.alias])
    for parameter in dependant.body_params:
        annotation = parameter.field_info.annotation
        kinds = getattr(annotation, "__args__", [annotation])
        model = next((k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)), None)
        if model and isinstance(parameter.field_info, params.Form):
            form |= _samples(_inputs(model))
        elif model:
            json |= {
                name: [] if name == "boxes" else value for name, value in _samples(model.model_fields).items()
            }
        else:
            form |= _samples([parameter.alias])
    for further in dependant.dependencies:
        for known, more in zip((query, form, json), _parameters(further), strict=True):
            known |= more
    return query, form, json


def _inputs(model):
    return [field.alias or name for name, field in model.model_fields.items()]


def _samples(names):
    return {name: SAMPLES.get(name, "1") for name in names}


def look(hall, client, call, headers=None):
    """Make a call, as table 1 if it takes a table's link. Of an event stream, read the first event."""
    link = hall.link(1).removeprefix("/table/")
    url = call.route.format(**{name: link if v == "own" else v for name, v in call.path.items()})
    body = {"json": call.json} if call.json else {"data": call.form}
    with client.stream(call.method, url, params=call.query, headers=headers, **body) as reply:
        kind = reply.headers.get("content-type", "").partition(";")[0]
        if kind == "text/event-stream":
            lines = []
            for line in reply.iter_lines():
                lines.append(line)
                if line.startswith(("data:", ":")):
                    break
            text = "\n".join(lines)
        elif kind == "application/pdf":
            text = "".join(
                page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(reply.read())
            )
        else:
            text = reply.read().decode(errors="replace")
    kept = tuple(item for item in reply.headers.items() if item[0] not in ("date", "content-length"))
    return Seen(reply.status_code, kind, kept, text)


class Markup(HTMLParser):
    """A page's tags and attributes, and a call for each of its forms as the page has filled it in."""

    def __init__(self, text):
        super().__init__()
        self.names, self.forms, self._fields = set(), [], {}
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.names |= {tag, *attributes}
        if tag == "form":
            self._fields = {}
            if attributes.get("method") == "post" and "action" in attributes:
                self.forms.append(Call("POST", attributes["action"], form=self._fields))
        elif tag in ("input", "select", "textarea", "button") and (name := attributes.get("name")):
            self._fields.setdefault(name, attributes.get("value"))
        elif tag == "option" and self._fields and self._fields[name := list(self._fields)[-1]] is None:
            self._fields[name] = attributes.get("value")
