"""Counts the summaries that break a rule of the game, by patterns that no model shares."""

import re
import sys
from collections import Counter

from template import ranked, rows_of

from gentool.records import read_records, write_records

WON = "defeated|defeat|beat|took down|edged|topped|knocked off|routed|blew out|outlasted|demolished"
LOST = "fell to|lost to"
BENCH = r"(the )?([A-Z0-9]\w+ ){0,2}(' )?(bench|second unit|reserves)"


def faults(table, text):
    rows = rows_of(table)
    players = [name for name in rows if "TEAM-PTS" not in rows[name]]
    sentences = text.split(" . ")
    named = {
        name: [s for s in sentences if re.search(rf"{re.escape(name)}\b", s)] for name in players
    }
    return {
        "winner_wrong_or_unsaid": not names_the_winner(rows, sentences),
        "player_described_twice": any(len(own) > 1 for own in named.values()),
        "absent_player_named": any(named[name] for name in players if "MIN" not in rows[name]),
        "false_superlative": any(
            not superlatives_hold(rows, name, sentence)
            for name in players
            for sentence in named[name]
            if "MIN" in rows[name]
        ),
    }


def names_the_winner(rows, sentences):
    won, lost = (f"({team}|{rows[team]['TEAM-CITY']})" for team in ranked(rows, "TEAM-PTS"))
    results = [sentence for sentence in sentences if re.search(rf"\b({WON}|{LOST})\b", sentence)]
    right = rf"{won}.* ({WON}) .*{lost}|{lost}.* ({LOST}) .*{won}"
    return bool(results) and all(re.search(right, sentence) for sentence in results)


def superlatives_hold(rows, name, sentence):
    """The claims that RG cannot read, in a sentence about one player."""
    row = rows[name]
    everyone = [other for other in rows.values() if "PTS" in other]
    side = [other for other in everyone if other.get("TEAM_CITY") == row.get("TEAM_CITY")]
    bench = [other for other in side if "START_POSITION" not in other]
    above = [other for other in side if int(other["PTS"]) > int(row["PTS"])]
    tens = sum(int(row[field]) >= 10 for field in ("PTS", "REB", "AST", "STL", "BLK"))

    def leads(group, field="PTS"):
        return row in group and int(row[field]) == max(int(other[field]) for other in group)

    claims = {
        rf"\b(led|paced) (?!{BENCH})|high - point|leading scorer|player of the game": leads(side),
        rf"\b(led|paced) {BENCH}|bench - leading": leads(bench),
        r"second on the team|distant second": len(above) == 1,
        r"team - high \S+ points": leads(side),
        r"team - high \S+ (rebounds|boards)": leads(side, "REB"),
        r"team - high \S+ assists": leads(side, "AST"),
        r"game - high \S+ points|led all scorers": leads(everyone),
        r"game - high \S+ (rebounds|boards)": leads(everyone, "REB"),
        r"game - high \S+ assists": leads(everyone, "AST"),
        r"bench|second unit|reserve": row in bench,
        r"double - double": tens >= 2,
        r"triple - double": tens >= 3,
        r"season|career": False,  # no box score says
    }
    return all(holds for pattern, holds in claims.items() if re.search(pattern, sentence))


if __name__ == "__main__":
    counts = Counter()
    for game in read_records(sys.argv[1:]):
        counts.update({k: int(v) for k, v in faults(game["table"], game["output"]).items()})
    write_records([dict(counts)])
