"""Prints a dump of tools whose schemas pydantic 2 makes."""

from __future__ import annotations

import json
from datetime import datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Address(BaseModel):
    street: str
    country: str = Field(min_length=2, max_length=2)


class PlaceOrder(BaseModel):
    """One shape twice, once optional."""

    billing: Address
    shipping: Address | None = Field(None, description="If it differs")
    total: Decimal
    due: datetime | None = None


class PostThread(BaseModel):
    """A recursive model, whose root is only a reference."""

    text: str
    replies: list[PostThread] = []


class Folder(BaseModel):
    entries: dict[str, Entry]


class Entry(BaseModel):
    folder: Folder | None = None


class WriteTree(BaseModel):
    """Two models that refer to each other."""

    root: Folder


class Colour(Enum):
    RED = "red"
    GREEN = "green"


class SetPriority(BaseModel):
    """Unions of constants, and an enum under $defs."""

    level: (
        Annotated[Literal["low"], Field(description="Can wait")]
        | Annotated[Literal["high"], Field(description="Now")]
    )
    retries: Literal[0, 1, 3] | None = None
    mixed: Literal["auto", 0, False] = "auto"
    colour: Colour = Colour.RED


class Seek(BaseModel):
    """Exact bounds of 64 bits."""

    offset: int = Field(ge=-(2**63), le=2**63 - 1)
    length: int = Field(2**64 - 1, ge=0, le=2**64 - 1)
    ratio: float = Field(0.1, gt=0.0, lt=1e308)


class DefineField(BaseModel):
    """Parameters named like keywords."""

    model_config = ConfigDict(extra="forbid")

    type: Literal["text", "object"]
    properties: dict[str, Any] = {"type": "object", "required": ["missing"]}
    required: list[str]
    title: str | None = None
    default: Any = None
    definitions: dict[str, str] = {}
    any_of: list[int] = Field([], alias="anyOf")


class Dot(BaseModel):
    kind: Literal["dot"]
    at: tuple[float, float]


class Label(BaseModel):
    kind: Literal["label"]
    words: set[str]


class Draw(BaseModel):
    """A discriminated union, a tuple and a set."""

    shape: Dot | Label = Field(discriminator="kind")


MODELS: dict[str, type[BaseModel]] = {
    "place_order": PlaceOrder,
    "post_thread": PostThread,
    "write_tree": WriteTree,
    "set_priority": SetPriority,
    "seek": Seek,
    "define_field": DefineField,
    "draw": Draw,
}

if __name__ == "__main__":
    tools = [
        {"name": name, "description": model.__doc__, "inputSchema": model.model_json_schema()}
        for name, model in MODELS.items()
    ]
    print(json.dumps({"tools": tools}))
