import json

import pytest

from gentool.commands.preprocess import preprocess
from gentool.records import GentoolError, parse_table

GAME = {
    "day": "02_27_15",
    "home_name": "Owls",
    "vis_name": "Foxes",
    "home_line": {"TEAM-CITY": "Ely", "TEAM-PTS": "95"},
    "vis_line": {"TEAM-CITY": "Rye"},
    "box_score": {
        "PLAYER_NAME": {"10": "Cy Dunn", "2": "Al Best", "3": "Ed Fry"},
        "PTS": {"2": "15", "3": "N/A", "10": "0"},
    },
    "summary": ["The", "Owls", "won", "."],
}


def read(path, content):
    path.write_text(content)
    return list(preprocess("rotowire", [path]))


def test_a_game_becomes_cells(tmp_path):
    assert read(tmp_path / "games", json.dumps([GAME])) == [
        {
            "id": "2015-02-27 Foxes at Owls",
            "table": [
                ["Owls", "TEAM-CITY", "Ely"],
                ["Owls", "TEAM-PTS", "95"],
                ["Owls", "TEAM-HOME_AWAY", "home"],
                ["Foxes", "TEAM-CITY", "Rye"],
                ["Foxes", "TEAM-HOME_AWAY", "away"],
                ["Al Best", "PTS", "15"],
                ["Cy Dunn", "PTS", "0"],
            ],
            "target": "The Owls won .",
        }
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[{", "broken JSON"),
        ("{}", "not an array"),
        (json.dumps([GAME, {}]), "game 2: the game has no 'home_name'"),
        ("[5]", "game 1: the game is malformed"),
    ],
)
def test_other_json_is_refused(tmp_path, content, message):
    with pytest.raises(GentoolError, match=message):
        read(tmp_path / "games", content)


def test_ids_find_the_test_games_that_are_also_in_train(data):
    train = {game["id"] for game in preprocess("rotowire", [data / "rotowire/train.json.gz"])}
    outputs = data / "rotowire/systems/template.txt.gz"
    test = list(preprocess("rotowire", [data / "rotowire/test.json.gz"], outputs=outputs))
    assert len(test) == 728
    assert sum(game["id"] in train for game in test) == 71
    assert all(parse_table(game["table"])[0].entity in game["output"] for game in test)
