"""Reading a user's keys as gentool's: those that `--field` names, and those in another case."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from gentool.records.keys import INPUT_KEYS
from gentool.records.messages import did_you_mean, notify
from gentool.records.record import InputRecord, Record
from gentool.records.table import field_key

_BY_SPELLING = {field_key(key): key for key in INPUT_KEYS}
_MOST_REMEMBERED = 100  # keys


def with_aliases(
    records: Iterable[InputRecord], fields: Mapping[str, str], *, check: bool = True
) -> Iterator[Record]:
    """With `check`, stderr names the aliases that no record had."""
    pairs, unseen = tuple(fields.items()), dict(fields)
    names: tuple[str, ...] = ()
    for record in records:
        names = tuple(record)
        find = _find if len(names) <= _MOST_REMEMBERED else _find.__wrapped__
        if aliases := find(names, pairs):
            _add(record, aliases)
            unseen = {key: alias for key, alias in unseen.items() if key not in aliases}
        yield record
    for key, alias in unseen.items() if check else ():
        hint = did_you_mean(alias, names)
        notify(f"no record had the key {alias!r}{hint}; check --field {key}={alias}")


@lru_cache(maxsize=256)
def _find(names: tuple[str, ...], fields: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """For each key that a record with these names has under another, that other."""
    spelled = {field_key(name): name for name in reversed(names)}
    given = {}
    for key, alias in fields:
        if name := alias if alias in names else spelled.get(field_key(alias)):
            given[_BY_SPELLING.get(field_key(key), key)] = name
    respelled = {key: spelled[each] for each, key in _BY_SPELLING.items() if each in spelled}
    return {key: name for key, name in respelled.items() if key not in names} | given


def _add(record: InputRecord, aliases: Mapping[str, str]) -> None:
    record.aliases = {*aliases.values(), *(f"original_{key}" for key in aliases)} - aliases.keys()
    for key, value in {key: record[name] for key, name in aliases.items()}.items():
        if record.get(key, value) != value:
            record[f"original_{key}"] = record[key]
        record[key] = value
