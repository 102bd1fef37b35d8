"""The shapes and parameters that several parts of the API share."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from fastapi import Depends, Header, Query, Request
from pydantic import BaseModel, ConfigDict

from station import bridge
from station.store.journal import By
from station.web.console import TheSession, request_key
from station.workflows.state.club import Done
from station.workflows.state.secrecy import Sight


class Shape(BaseModel):
    # An unknown field is refused, so that a misspelt one is not quietly ignored.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Error(Shape):
    error: str
    """One sentence for a person. Its wording may change."""
    needs_reason: bool = False
    """The same request will succeed once it gives a reason."""


class Reasoned(Shape):
    reason: str = ""
    """Kept in the history. A correction needs one once play has ended."""

    def given(self, by: By) -> By:
        return replace(by, reason=self.reason)


class Changed(Shape):
    action: int | None
    """The change's number in the history, by which it is undone. Null if nothing was different."""

    @staticmethod
    def by(records: Done) -> Changed:
        return Changed(action=records[0].action if records else None)


class Pair(Shape):
    pair: str
    """Its number."""
    section: str
    direction: bridge.Side | None
    """The field in which it is ranked. Null if there is one winner."""

    @staticmethod
    def of(pair: bridge.Pair) -> Pair:
        return Pair(pair=pair.number, section=pair.section, direction=pair.side)


def number(points: Fraction | None) -> float | None:
    return None if points is None else float(points)


async def _caller(
    request: Request,
    _key: Annotated[
        str | None,
        Header(alias="Idempotency-Key", description="A request repeated with the same key is done once."),
    ] = None,
) -> By:
    return By("director", key=await request_key(request))


Caller = Annotated[By, Depends(_caller)]


def _sight(
    session: TheSession,
    ticket: Annotated[
        int | None, Query(description="From a reveal. It opens what is secret in play.")
    ] = None,
) -> Sight:
    return Sight.by_ticket(session, ticket)


Ticketed = Annotated[Sight, Depends(_sight)]
