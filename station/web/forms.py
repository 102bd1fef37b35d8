"""Declared forms, and the sentence that explains why one was refused.

A page declares a `FormModel` and takes it as ``form: Posted[TheModel]``. A field is called "The first board"
after its name, `first_board`, unless it has a ``title``. A validator may raise `InputError` with a whole
sentence of its own.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar, get_origin

from fastapi import Form
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    ValidationError,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from station.errors import InputError
from station.limits import MAX_PATH_LENGTH
from station.validation import complaint

_T = TypeVar("_T")

Posted = Annotated[_T, Form()]
Whole = Annotated[int, Field(ge=0, le=999_999_999)]
TypedPath = Annotated[Path, BeforeValidator(lambda text: _path(str(text)))]
Several = Annotated[list[_T], BeforeValidator(lambda sent: sent if isinstance(sent, list) else [sent])]
"""The values of one of a ``dict`` field's keys, where several inputs share that name."""


def _path(typed: str) -> str:
    if len(typed) > MAX_PATH_LENGTH or "\0" in typed:
        raise InputError("That is not the path of a file or folder. Copy it from the file manager.")
    return typed.strip(' "')  # Windows puts quotes round a path that is copied.


class FormModel(BaseModel):
    """A form's fields. One that is left blank takes its default, or is refused as missing.

    With `read`, a ``str | None`` field stays blank, so that emptying it differs from not sending it.
    A ``dict`` field gathers the inputs whose names are not known beforehand: ``pair-7`` is ``pair[7]``.
    """

    model_config = ConfigDict(frozen=True)

    @classmethod
    def read(cls, fields: Mapping[str, object]) -> Self:
        """Validate fields here, for a page that shows the refusal itself. Raises `InputError`."""
        try:
            return cls.model_validate(dict(fields))
        except ValidationError as error:
            raise InputError(explain(error.errors()[0])) from None

    @model_validator(mode="wrap")
    @classmethod
    def _validate(cls, sent: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        try:
            return validate(cls._arranged(sent) if isinstance(sent, Mapping) else sent)
        except ValidationError as error:
            first = error.errors()[0]
            field = cls._inputs().get(str(first["loc"][0])) if first["loc"] else None
            raise InputError(explain(first, field.title if field else None)) from None

    @classmethod
    def _inputs(cls) -> dict[str, FieldInfo]:
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    @classmethod
    def _arranged(cls, sent: Mapping[str, Any]) -> dict[str, Any]:
        inputs = cls._inputs()
        groups: dict[str, dict[str, Any]] = {
            name: {} for name, field in inputs.items() if get_origin(field.annotation) is dict
        }
        fields = {}
        for name, value in sent.items():
            group, _, key = name.partition("-")
            may_be_emptied = name in inputs and inputs[name].annotation == str | None
            if isinstance(value, str) and not value.strip() and not may_be_emptied:
                continue
            if key and group in groups:
                groups[group][key] = value
            else:
                fields[name] = value
        return fields | groups


def explain(error: ErrorDetails, title: str | None = None) -> str:
    """Return one sentence that names a refused field and says what is wrong with it."""
    if isinstance(own := error.get("ctx", {}).get("error"), InputError):
        return str(own)
    names = [part for part in error["loc"] if isinstance(part, str) and part.isidentifier()]
    name = names[-1].replace("_", " ") if names else "form"
    return f"{title or f'The {name}'} {complaint(error)}."
