"""Turning a failed validation into one line that names the key."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from corpora.errors import Pa3Error, suggest


def validate[M: BaseModel](model: type[M], fields: object) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        fault = max(error.errors(), key=lambda fault: fault["type"] == "extra_forbidden")
        raise Pa3Error(_explain(model, fault)) from None


def _explain(model: type[BaseModel], fault: Mapping[str, Any]) -> str:
    path = fault["loc"]
    key = ".".join(map(str, path))
    if fault["type"] == "extra_forbidden":
        keys = _keys(model, path[:-1])
        homes = [f"{group}.{key}" for group in keys if key in _keys(model, [group])]
        return f"unknown key {key!r}; {suggest(str(path[-1]), homes or keys)}"
    if fault["type"] == "model_type":
        message = f"expected a mapping with keys among {', '.join(_keys(model, path))}"
    else:
        message = fault["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message


def _keys(model: type[BaseModel], path: Sequence[object]) -> list[str]:
    for part in path:
        if field := model.model_fields.get(str(part)):
            kinds = (field.annotation, *get_args(field.annotation))
            inner = (
                kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)
            )
            model = next(inner, model)
    return list(model.model_fields)
