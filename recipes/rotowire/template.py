"""The template baseline of Wiseman, Shieber and Rush (2017): the result, then six top scorers."""

import sys
from collections import defaultdict

from gentool.records import read_records, write_records

RESULT = (
    "The {won[TEAM-CITY]} {won[TEAM-NAME]} ( {won[TEAM-WINS]} - {won[TEAM-LOSSES]} ) defeated the "
    "{lost[TEAM-CITY]} {lost[TEAM-NAME]} ( {lost[TEAM-WINS]} - {lost[TEAM-LOSSES]} ) "
    "{won[TEAM-PTS]} - {lost[TEAM-PTS]} ."
)
SCORER = (
    "{name} scored {PTS} points ( {FGM} - {FGA} FG , {FG3M} - {FG3A} 3PT , {FTM} - {FTA} FT ) "
    "to go with {REB} rebounds ."
)
# As published. No cell says who plays next, so this is false, in a way that RG cannot see.
CLOSING = (
    "The {won[TEAM-CITY]} {won[TEAM-NAME]} ' next game will be at home against the Dallas "
    "Mavericks , while the {lost[TEAM-CITY]} {lost[TEAM-NAME]} will travel to play the Bulls ."
)


def rows_of(table):
    rows = defaultdict(dict)
    for entity, field, value in table:
        rows[entity][field] = value
    return rows


def ranked(rows, field):
    """The names of the entities that have the field, highest first."""
    holders = (name for name in rows if field in rows[name])
    return sorted(holders, key=lambda name: -int(rows[name][field]))


def summary(table):
    rows = rows_of(table)
    won, lost = (rows[team] for team in ranked(rows, "TEAM-PTS"))
    scorers = (SCORER.format(name=name, **rows[name]) for name in ranked(rows, "PTS")[:6])
    return " ".join(
        [RESULT.format(won=won, lost=lost), *scorers, CLOSING.format(won=won, lost=lost)]
    )


if __name__ == "__main__":
    games = read_records(sys.argv[1:])
    write_records(game | {"output": summary(game["table"])} for game in games)
