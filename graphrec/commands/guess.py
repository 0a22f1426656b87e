"""Guesses which labels, types and properties of a graph hold users, items, trust and ratings."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from graphrec.core.flags import is_set, is_true
from graphrec.core.meaning import kind_of_event
from graphrec.core.values import read_numbers, read_seconds
from graphrec.errors import GraphrecError
from graphrec.progress import log
from graphrec.schema import Items, Relation, Results, Schema, Tagging, Users
from graphrec.store.counts import EVENT_LISTS
from graphrec.store.inspect import Label, Link, Survey

_PEOPLE = "user|customer|person|people|member|account|profile|reader|player|client|shopper|listener|viewer"
_THINGS = "item|product|movie|film|book|song|track|artist|article|post|game|video|place|course"
_TRUST = "trust|follow|friend|know|subscrib|connect|endors"
_MUTUAL = "friend|know|connect"
_RATINGS = "rate|rating|review|bought|buy|purchas|like|love|order|watch|play|listen|read|favou?r|star|save"
_TAGS = "(^|[^a-z]|has|hash)tag|genre|categor|topic|keyword|subject|style|brand|cuisine"
_BLOCKS = "block|mute|distrust|ignor|banned"
_AGAINST = "dislike|unlike|unfollow|unfriend|unsubscrib|return|refund|cancel|report|hid|skip|request|pending"
_KEYS = r"(?i:(^|_)(id|key|code|number|no))$|[a-z](I[dD]|Key|Code|Number|No)$"
_CODES = "id$|^(sku|isbn|isrc|asin|ean|upc|gtin|doi|slug|uri|handle|login|user_?name)$"
_YEAR = 365 * 86_400


@dataclass(frozen=True)
class Guess:
    """A proposed mapping. `unsure` lists, by table, the types that fit by their ends but not by name."""

    schema: Schema
    unsure: Mapping[str, tuple[Relation | Tagging, ...]]


def guess_schema(survey: Survey) -> Guess:
    """The likeliest mapping, by the shape of the graph and by the usual words for things."""
    links = [link for link in survey.links if not _is_result(link)]
    user, item = _labels(links)
    social = [link for link in links if link.start == link.end == user]
    rated = [link for link in links if {link.start, link.end} == {user, item}]
    blocks = [link for link in social if _says(_BLOCKS, link.type)]
    trust, maybe_trust = _split([link for link in social if link not in blocks], _TRUST)
    ratings = [link for link in rated if _is_interaction(link.type)] or _split(rated, _RATINGS)[0]
    maybe_ratings = [link for link in rated if link not in ratings]

    def relations(chosen: list[Link]) -> tuple[Relation, ...]:
        return tuple(_relation(link, user) for link in chosen)

    people, things = survey.labels[user], survey.labels[item]
    users = Users(
        user,
        _id(people, survey),
        _pick(people.values, _is_text, "^name$", "(display|full|user).?name", "name|handle|nick")
        or Users.name,
        _flag(people, survey, "^(is_?)?private$", "private") or Users.private,
        _flag(people, survey, "^(is_?)?banned$") or Users.banned,
    )
    items = Items(
        item,
        _id(things, survey),
        _pick(things.values, _is_text, "^title$", "^name$", "title|name|label") or Items.title,
        _flag(things, survey, "^(is_?)?hidden$", "hidden", "discontinued|deleted|archived|unlisted")
        or Items.hidden,
        _tag_properties(things),
    )
    refusals = tuple(Relation(link.type, _direction(link, user)) for link in blocks) or Schema.blocks
    described = list(_taggings(survey, links, user, item))
    tags = [each for each in described if _says(_TAGS, f"{each.type} {each.label}")]
    maybe_tags = tuple(each for each in described if each not in tags)
    schema = Schema(users, items, relations(trust), relations(ratings), refusals, tags=tuple(tags))
    return Guess(
        schema, {"trust": relations(maybe_trust), "ratings": relations(maybe_ratings), "tags": maybe_tags}
    )


def _is_interaction(name: str) -> bool:
    return kind_of_event(name) is not None or (_says(_RATINGS, name) and not _says(_AGAINST, name))


def _tag_properties(things: Label) -> tuple[str, ...]:
    """The usual names, and any other property whose name and values are those of tags."""
    named = (key for key, values in things.values.items() if _says(_TAGS, key) and not _is_number(values))
    return tuple(dict.fromkeys((*Items.tags, *named)))


def _taggings(survey: Survey, links: list[Link], user: str, item: str) -> Iterator[Tagging]:
    """The types that join items to other nodes which have a name."""
    for link in links:
        other = link.end if link.start == item else link.start
        if item in (link.start, link.end) and other not in (user, item):
            name = _pick(survey.labels[other].values, _is_text, "^name$", "name|title|label|value", ".")
            if name:
                yield Tagging(link.type, other, name, "out" if link.start == item else "in")


def _is_result(link: Link) -> bool:
    """Whether `score` wrote these edges. Many graphs have a `RELATED_TO` of their own."""
    ours = link.type == Results.related and {"method", "rank"} <= set(link.values)
    return ours or link.type in (Results.similar, Results.recommended)


def _labels(links: list[Link]) -> tuple[str, str]:
    """The two linked labels that look most like users and items."""
    social = {link.start for link in links if link.start == link.end and _says(_TRUST, link.type)}
    options = [
        (
            2 * (user in social)
            + 2 * _says(_PEOPLE, user)
            + _says(_THINGS, item)
            + _says(_RATINGS, link.type),
            link.count,
            user == link.start,
            (user, item),
        )
        for link in links
        if link.start != link.end
        for user, item in ((link.start, link.end), (link.end, link.start))
    ]
    if not options:
        raise GraphrecError(
            "The database has no relationship between two kinds of node, so there is nothing to map. "
            "Check that it is the right one. Files need no mapping: `graphrec load` reads them."
        )
    return max(options)[-1]


def _split(links: list[Link], words: str) -> tuple[list[Link], list[Link]]:
    """The links to use, which are those with a telling name or else the commonest, and the others."""
    harmless = [link for link in links if not _says(_AGAINST, link.type)]
    chosen = [link for link in harmless if _says(words, link.type)]
    chosen = chosen or sorted(harmless, key=lambda link: -link.count)[:1]
    return chosen, [link for link in links if link not in chosen]


def _relation(link: Link, user: str) -> Relation:
    for usual in (*Schema.trust, *Schema.ratings):
        if (
            link.type == usual.type
            and link.start == user
            and set(link.values) <= {usual.value, usual.time, *EVENT_LISTS}
        ):
            return usual
    if link.start == link.end:
        value = _pick(link.values, _is_number, "weight|strength|trust|score")
    else:
        counts = "(?<!dis)(?<!ac)count(?!r)|quantity|qty|plays|listens|^times$|units"
        bare = "^(value|weight)$" if kind_of_event(link.type) == "count" else "^value$"
        value = _pick(link.values, _is_number, "rating|stars", "score|grade", counts, bare)
    dates = {key: values for key, values in link.values.items() if key != value}
    time = _pick(dates, _is_time, "^time$", "last|latest", "time|date|(^|_|ed)(at|on)$|when|since|^ts$")
    return Relation(link.type, _direction(link, user), value=value, time=time)


def _direction(link: Link, user: str) -> Literal["out", "in", "both"]:
    if link.start != link.end:
        return "out" if link.start == user else "in"
    if _says("[_ ]by$", link.type):
        return "in"
    return "both" if _says(_MUTUAL, link.type) else "out"


def _id(label: Label, survey: Survey) -> str:
    """The property that is most like a key: indexed, named like one, and distinct on every sampled node."""

    def fitness(key: str) -> tuple[bool, int, bool, int]:
        distinct, index = len(set(label.values[key])), survey.indexes.get((label.name, key))
        named = bool(re.search(_KEYS, key)) or _says(_CODES, key)
        signs = (index is not None) + bool(index) + 2 * named + (key == "id")
        # A number that nothing marks as a key is more likely a measure, such as a length or a price.
        return distinct > 0.9 * label.sampled, signs, signs > 0 or _is_text(label.values[key]), distinct

    keys = [key for key, values in label.values.items() if all(type(v) in (str, int) for v in values)]
    if not keys:
        raise GraphrecError(f"The {label.name} nodes have no text or integer property. Give each one an id.")
    best = max(keys, key=fitness)
    if not all(fitness(best)[:2]):
        log.warning(f"No property of {label.name} is plainly its id. Check that {best!r} is.")
    return best


def _flag(label: Label, survey: Survey, *words: str) -> str | None:
    """A property that is yes or no. Few nodes may have it, so a key that no sample showed counts too."""
    sampled: list[Label | Link] = [*survey.labels.values(), *survey.links]
    shown = {key for each in sampled for key in each.values}
    unseen: dict[str, list[Any]] = {key: [] for key in survey.keys if key not in shown}
    return _pick(label.values, _is_flag, *words) or _pick(unseen, _is_flag, *words)


def _pick(values: Mapping[str, list[Any]], fits: Callable[[list[Any]], bool], *words: str) -> str | None:
    """The first property whose values fit, trying each pattern in turn."""
    return next((key for word in words for key in values if _says(word, key) and fits(values[key])), None)


def _says(words: str, name: str) -> bool:
    return re.search(words, name, re.IGNORECASE) is not None


def _is_text(values: list[Any]) -> bool:
    return all(isinstance(value, str) for value in values)


def _is_flag(values: list[Any]) -> bool:
    return all(is_true(value) or not is_set(value) for value in values)


def _is_number(values: list[Any]) -> bool:
    booleans = all(isinstance(value, bool) for value in values)
    return not booleans and bool(np.isfinite(read_numbers(values)[0]).mean() > 0.5)


def _is_time(values: list[Any]) -> bool:
    """Durations, such as the time that a song was played for, would all fall in 1970."""
    earliest = _YEAR if _is_number(values) else -np.inf
    return bool(np.mean(read_seconds(values)[0] > earliest) > 0.5)
