"""Pydantic's errors in plain words, for forms, the API and the settings alike."""

from pydantic_core import ErrorDetails

_WHOLE = "must be a whole number"
_DEMANDS = {
    "int_parsing": _WHOLE,
    "int_parsing_size": _WHOLE,
    "int_from_float": _WHOLE,
    "int_type": _WHOLE,
    "greater_than": "must be above {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le:,}",
    "string_type": "must be text",
    "bool_parsing": "must be yes or no",
    "enum": "must be {expected}",
    "literal_error": "must be {expected}",
    "date_from_datetime_parsing": "must be a date, such as 2025-03-31",
    "date_parsing": "must be a date, such as 2025-03-31",
}
_WITHOUT_THE_VALUE = {
    "missing": "is missing",
    "string_too_long": "may have at most {max_length:,} characters",
    "too_long": "may have at most {max_length:,} items",
    "extra_forbidden": "is not expected here",
}


def complaint(error: ErrorDetails) -> str:
    """Return what is wrong with a value, worded to follow its name: "must be a whole number, not 'x'"."""
    kind, limits = error["type"], error.get("ctx", {})
    if kind in _WITHOUT_THE_VALUE:
        return _WITHOUT_THE_VALUE[kind].format_map(limits)
    if kind in _DEMANDS:
        value = error["input"]
        shown = repr(value[:20]) if isinstance(value, str) else repr(value)[:20]
        return f"{_DEMANDS[kind].format_map(limits)}, not {shown}"
    return f"cannot be used: {error['msg'][0].lower()}{error['msg'][1:]}"
