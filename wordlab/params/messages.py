"""Turns pydantic's errors into messages that give the path, what is allowed and the nearest match."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from wordlab.runtime.errors import choices

Place = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


class ParamError(ValueError):
    """Raised by a check of a whole section, to point at one key inside it."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


@contextmanager
def within(place: Place) -> Iterator[None]:
    """Puts `place` in front of the place of a fault that the block finds."""
    try:
        yield
    except ParamError as error:
        raise ParamError((*place, *error.place), str(error)) from None


class _NestedFaults(ValueError):
    def __init__(self, faults: list[tuple[Place, str]]) -> None:
        super().__init__("; ".join(f"{'.'.join(map(str, place))}: {message}" for place, message in faults))
        self.faults = faults


def validate_nested(schema: type[M], values: Any, place: Place = ()) -> M:
    """For a validator that picks a section's class itself. Faults are described by that class's keys."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        raise _NestedFaults([((*place, *inner), message) for inner, message in describe(error, schema)]) from None


def describe(error: ValidationError, schema: type[BaseModel]) -> list[tuple[Place, str]]:
    """Each fault's place and message. Unknown keys come first: a typo also makes the right key missing."""
    faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    described = []
    for fault in faults:
        place, message = _describe(dict(fault), schema)
        cause = fault.get("ctx", {}).get("error")
        inner = cause.faults if isinstance(cause, _NestedFaults) else [((), message)]
        described += [((*place, *further), text) for further, text in inner]
    return described


def _describe(fault: dict[str, Any], schema: type[BaseModel]) -> tuple[Place, str]:
    place, section = _follow(fault["loc"], schema)
    context, given = fault.get("ctx", {}), fault["input"]
    match fault["type"]:
        case "extra_forbidden":
            return place, f"Unknown key. {choices(place[-1], section.model_fields)}"
        case "missing":
            return place, "This is required. Add it."
        case "literal_error":
            return place, f"{given!r} is not allowed. {choices(given, _quoted(context['expected']))}"
        case "union_tag_invalid":
            allowed = choices(context["tag"], _quoted(context["expected_tags"]))
            return (
                *place,
                *_quoted(context["discriminator"]),
            ), f"{context['tag']!r} is not allowed. {allowed}"
        case "union_tag_not_found":
            return (*place, *_quoted(context["discriminator"])), "This is required. Add it."
        case "value_error":
            return (*place, *getattr(context["error"], "place", ())), str(context["error"])
        case "model_type" | "dict_type" | "model_attributes_type":
            return place, f"Expected keys with values ({{}} for none); got {given!r}."
    return place, f"{fault['msg'].replace('valid tuple', 'list')}; got {given!r}."


def _quoted(text: str) -> list[str]:
    return re.findall(r"'([^']*)'", text)


def _sections(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _sections(inner)


def _follow(location: Place, schema: type[BaseModel]) -> tuple[Place, type[BaseModel]]:
    """The location without pydantic's union tags, and the section that holds its last key."""
    place: list[str | int] = []
    options, holder, keyed = [schema], schema, False
    for step in location:
        tagged = [option for option in options if len(options) > 1 and step in _tags(option)]
        if keyed:  # a name or a position, which could be mistaken for a field or a tag
            keyed = False
        elif tagged:
            options = tagged
            continue
        elif options:
            holder = options[0]
            field = holder.model_fields.get(str(step))
            options = list(_sections(field.annotation)) if field else []
            keyed = field is not None and getattr(field.annotation, "__origin__", None) in (dict, list, tuple)
        if step != "[key]":
            place.append(step)
    return tuple(place), holder


def _tags(section: type[BaseModel]) -> set[Any]:
    values = (value for field in section.model_fields.values() for value in get_args(field.annotation))
    return {value for value in values if isinstance(value, str)}
