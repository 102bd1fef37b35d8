"""Describe a public surface as lines of text, so that two releases compare as sets.

Most lines are offers, which a later release must still make. A line of the form ``OWNER requires THING``
is a demand on the caller: a later release may drop one, but may not add one to an owner that was released.
"""

import enum
import inspect
import json

from tests.released import adapter
from tests.released.serving import DATA

_REQUIRES = " requires "
_OPERATORS = ("__str__", "__lt__", "__iter__", "__len__", "__contains__", "__getitem__")


def breaches(name, lines):
    """The ways in which these lines would break a caller written for the released list of this name."""
    released = set((DATA / "surface" / f"{name}.txt").read_text(encoding="utf-8").splitlines())
    now = set(lines)
    gone = [f"gone: {line}" for line in released - now if _REQUIRES not in line]
    demands = [line for line in now - released if _REQUIRES in line]
    return sorted(gone + [f"new: {line}" for line in demands if line.partition(_REQUIRES)[0] in released])


def of_json(name, value, *, by_kind):
    """Every key in a JSON value, with its type. `by_kind` tells a list's objects apart by their ``kind``."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{name}.{key}"
            yield from of_json(f"{name}.{key}", inner, by_kind=by_kind)
    elif isinstance(value, list):
        for item in value:
            kind = item.get("kind", "") if by_kind and isinstance(item, dict) else ""
            yield from of_json(f"{name}[{kind}]", item, by_kind=by_kind)
    elif value is not None:
        yield f"{name} is {({bool: 'boolean', str: 'string'}).get(type(value), 'number')}"


def of_openapi(document):
    """Routes, parameters, bodies, replies and named schemas."""
    schemas = document["components"]["schemas"]
    for name, schema in schemas.items():
        yield f"schema {name}"
        for field, inner in schema.get("properties", {}).items():
            yield from _value(f"schema {name}.{field}", inner, schemas)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield from _route(f"{method.upper()} {path}", operation, schemas)


def _route(route, operation, schemas):
    yield route
    yield f"{route} is called {operation['operationId']}"
    for parameter in operation.get("parameters", ()):
        name = f"{parameter['in']} {parameter['name']}"
        yield from _value(f"{route} {name}", parameter["schema"], schemas)
        if parameter.get("required"):
            yield f"{route}{_REQUIRES}{name}"
    if body := operation.get("requestBody"):
        schema = body["content"]["application/json"]["schema"]
        yield from _value(f"{route} body", schema, schemas)
        if body.get("required"):
            yield f"{route}{_REQUIRES}a body"
        yield from _required_fields(f"{route} body", schema, schemas)
    for status, reply in operation["responses"].items():
        for content in reply.get("content", {}).values():
            yield f"{route} replies {status} with {_type(content['schema'], schemas)}"


def _alternatives(schema, schemas):
    for each in schema.get("anyOf", [schema]):
        yield schemas[each["$ref"].rpartition("/")[2]] if "$ref" in each else each


def _required_fields(owner, schema, schemas):
    for each in _alternatives(schema, schemas):
        yield owner
        yield from (f"{owner}{_REQUIRES}{field}" for field in each.get("required", ()))
        for field, inner in each.get("properties", {}).items():
            yield from _required_fields(f"{owner}.{field}", inner, schemas)


def _value(name, schema, schemas):
    yield f"{name} is {_type(schema, schemas)}"
    if schema.get("default") is not None:
        yield f"{name} defaults to {json.dumps(schema['default'])}"
    for each in _alternatives(schema, schemas):
        yield from (f"{name} may be {choice}" for choice in each.get("enum", ()))


def _type(schema, schemas):
    def one(each):
        if "properties" in each:
            return each["title"]
        if inner := each.get("items") or each.get("additionalProperties"):
            return f"{each['type']} of ({_type(inner, schemas)})"
        return each.get("format") or each.get("type", "anything")

    return " or ".join(sorted(map(one, _alternatives(schema, schemas))))


def of_command(name, command):
    """A command's arguments and flags, and those of the commands beneath it."""
    yield name
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        else:
            spellings = [*parameter.opts, *parameter.secondary_opts]
        for spelling in spellings:
            yield from _parameter(f"{name} {spelling}", parameter)
        if parameter.required:
            yield f"{name}{_REQUIRES}{spellings[0]}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from of_command(f"{name} {word}", inner)


def _parameter(name, parameter):
    yield f"{name} {'is a switch' if getattr(parameter, 'is_flag', False) else 'takes a value'}"
    if parameter.multiple or parameter.nargs == -1:
        yield f"{name} may be repeated"
    if isinstance(parameter.default, str | int) and name.split()[-1] not in parameter.secondary_opts:
        yield f"{name} defaults to {json.dumps(parameter.default)}"
    yield from (f"{name} may be {choice}" for choice in adapter.choices(parameter))


def of_package(package):
    """The classes in ``__all__``, with their bases, public members and signatures."""
    for name in package.__all__:
        public = getattr(package, name)
        yield name
        if inspect.isclass(public):
            yield from _class(name, public, package)


def _class(name, public, package):
    own = [base for base in public.__mro__ if base.__module__.partition(".")[0] == package.__name__]
    for base in public.__mro__[1:-1]:
        if base.__module__ == "builtins" or base.__name__ in package.__all__:
            yield f"{name} is a {base.__name__}"
    if issubclass(public, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in public)
    elif not issubclass(public, Exception):
        yield from _signature(f"{name}()", public)
    for member in {member for base in own for member in (*vars(base), *inspect.get_annotations(base))}:
        if not member.startswith("_") or member in _OPERATORS:
            yield f"{name}.{member}"
            if inspect.isroutine(value := getattr(public, member, None)) and not member.startswith("_"):
                yield from _signature(f"{name}.{member}()", value)


def _signature(name, function):
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values(), 1):
        where = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"in place {place}"
        yield f"{name} takes {parameter.name} {where}"
        if parameter.default is not parameter.empty:
            yield f"{name} {parameter.name} defaults to {parameter.default!r}"
        elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name}{_REQUIRES}{parameter.name}"


def of_facts(models):
    """The stored names of the kinds of fact and of their fields."""
    for kind, model in models.items():
        yield kind
        for name, field in model.model_fields.items():
            yield f"{kind}.{field.alias or name}"
            if field.is_required():
                yield f"{kind}{_REQUIRES}{field.alias or name}"
