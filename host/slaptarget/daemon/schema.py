"""The public view's JSON Schema, made from its types."""

from functools import reduce
from operator import or_
from typing import Any, get_type_hints

import msgspec

from slaptarget.games.listing import GAMES
from slaptarget.kit.builder import BuilderView
from slaptarget.views.public import PublicView


async def view_schema() -> dict[str, Any]:
    # The view itself cannot name these: it is the same for every game, and below the kit.
    tagged = (kind for kind in msgspec.Struct.__subclasses__() if _is_a_games_view(kind))
    games: Any = reduce(or_, tagged)
    fields = get_type_hints(PublicView) | {
        "game": games | None,
        "calibration": BuilderView | None,
        "setup": BuilderView | None,
    }
    schema = msgspec.json.schema(msgspec.defstruct("View", list(fields.items())))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _is_a_games_view(kind: type[msgspec.Struct]) -> bool:
    config = kind.__struct_config__
    return config.tag_field == "name" and config.tag in GAMES
