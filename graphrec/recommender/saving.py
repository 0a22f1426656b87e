"""A fitted model in one file: a zip of numpy arrays, one of which holds JSON. Nothing is pickled."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from graphrec.core.candidates import Candidates
from graphrec.core.files import replacing
from graphrec.core.ids import Id
from graphrec.core.metadata import MemoryMetadata, Metadata
from graphrec.core.packing import pack, unpack
from graphrec.core.snapshot import Snapshot
from graphrec.errors import GraphrecError
from graphrec.methods.registry import resolve
from graphrec.recommender.choice import Choice
from graphrec.recommender.model import Model
from graphrec.recommender.query import Query
from graphrec.recommender.view import GraphView
from graphrec.schema import Items, Schema, Users
from graphrec.settings import Settings

FORMAT = 1
"""The version of the file that this release reads and writes."""

_DAMAGE = (
    BadZipFile,
    EOFError,
    ValueError,
    KeyError,
    TypeError,
    AttributeError,
    IndexError,
    NotImplementedError,
)


@dataclass(eq=False, repr=False)
class _SavedGraph(GraphView):
    """The graph as it was when its one model was saved."""

    settings: Settings
    saved: Model
    details: Metadata
    gone: Sequence[Id]

    @property
    def metadata(self) -> Metadata:
        return self.details

    def model(self, choice: Choice, query: Query | None = None) -> Model:
        return self.saved

    def withdrawn(self, snapshot: Snapshot, asked_about: Sequence[Id] | None = None) -> Sequence[Id]:
        return self.gone

    def hidden_items(self, snapshot: Snapshot) -> None:
        return None  # An item may have been hidden between fitting and saving.


def write_model(path: Path, graph: GraphView, model: Model) -> Path:
    snapshot, keys = model.snapshot, graph.metadata.item_properties()
    users = {key: user._asdict() for key, user in graph.metadata.users(snapshot.users).items()}
    items = {
        key: {**dict(zip(keys, item.values, strict=True)), "title": item.title, "hidden": item.hidden}
        for key, item in graph.metadata.items(snapshot.items, keys).items()
    }
    about = {
        "format": FORMAT,
        "version": version("graphrec"),
        "method": model.method.name,
        "parameters": model.method.values(),
        "learned": model.learned,
        "candidates": {"sets": model.candidates.sets, "own": model.candidates.own},
        "show_names": graph.settings.schema.users.show_names,
        "withdrawn": graph.withdrawn(snapshot),
        "users": _known(users),
        "items": _known(items),
    }
    arrays: dict[str, Any] = pack(snapshot)
    text = json.dumps(about, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value))
    with replacing(path, private=True) as draft, draft.open("wb") as file:
        np.savez(file, about=np.frombuffer(text.encode(), np.uint8), **arrays)
    return path


def read_model(path: Path) -> tuple[GraphView, Choice, Model]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].tobytes())
            if about["format"] != FORMAT:
                raise GraphrecError(
                    f"{path} has format {about['format']!r}, from graphrec {about.get('version')}, and this "
                    f"graphrec reads {FORMAT}. Upgrade graphrec."
                )
            snapshot, candidates = unpack(arrays), Candidates(**about["candidates"])
        method, learned = resolve(about["method"], about["parameters"]), about["learned"]
        tags = tuple(dict.fromkeys(source for source, _ in snapshot.tags.names)) if snapshot.tags else ()
        settings = Settings(schema=Schema(Users(show_names=about["show_names"]), Items(tags=tags)))
        metadata, withdrawn = MemoryMetadata(about["users"], about["items"]), about["withdrawn"]
    except OSError as error:
        raise GraphrecError(f"Cannot read {path}: {error.strerror}. Name a file that `save` wrote.") from None
    except _DAMAGE:
        raise GraphrecError(
            f"{path} is damaged, or is no saved model. Fit the model and save it again."
        ) from None
    model = Model(method, None, learned, snapshot, method.build(snapshot, learned), candidates)
    return _SavedGraph(settings, model, metadata, withdrawn), Choice(method, None, None, settings, {}), model


def _known(records: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {
        key: {name: value for name, value in has.items() if value is not None} for key, has in records.items()
    }
