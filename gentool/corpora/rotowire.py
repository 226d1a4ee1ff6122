"""RotoWire: a JSON array of basketball games, each with its box score and summary."""

from collections.abc import Iterator, Sequence
from typing import Any

from gentool.corpora.lines import read_json
from gentool.records import GentoolError, Record, RecordError
from gentool.records.files import Source, name_of
from gentool.records.record import located, unreadable

_ABSENT = "N/A"
_ADVICE = "give RotoWire's train.json, valid.json or test.json"


def read_rotowire(sources: Sequence[Source], *, encoding: str) -> Iterator[Record]:
    for source in sources:
        yield from _games(read_json(source, encoding, _ADVICE), name_of(source))


def _games(games: Any, name: str) -> Iterator[Record]:
    if not isinstance(games, list):
        raise GentoolError(f"{name}: not an array of games; {_ADVICE}")
    for number, game in enumerate(games, 1):
        location = f"{name}:game {number}"
        try:
            yield located(_record(game), location)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            problem = f"has no {error}" if isinstance(error, KeyError) else "is malformed"
            yield unreadable(game, location, RecordError(f"the game {problem}; {_ADVICE}"))


def _record(game: dict[str, Any]) -> Record:
    # A team goes by its name: two share Los Angeles, and the Clippers' city changes to "LA".
    cells = []
    for side, prefix in (("home", "home"), ("away", "vis")):
        team = game[f"{prefix}_name"]
        cells += [[team, field, value] for field, value in sorted(game[f"{prefix}_line"].items())]
        cells.append([team, "TEAM-HOME_AWAY", side])

    players = game["box_score"]["PLAYER_NAME"]
    columns = sorted(item for item in game["box_score"].items() if item[0] != "PLAYER_NAME")
    for row in sorted(players, key=int):
        cells += [[players[row], field, values[row]] for field, values in columns]

    month, day, year = game["day"].split("_")
    record: Record = {
        "id": f"20{year}-{month}-{day} {game['vis_name']} at {game['home_name']}",
        "table": [cell for cell in cells if cell[2] != _ABSENT],
    }
    if game.get("summary"):
        record["target"] = " ".join(game["summary"])
    return record
