"""Small made-up files in every format that `preprocess` reads."""

import csv
import io
import json
import random

NAMES = ["Aromi", "Café Zoë", "The Mill", "Blue Door", "Wildwood", "Cotto"]
FOODS = ["Thai", "French", "Indian", "Chinese"]
AREAS = ["riverside", "city centre"]
CITIES = ["Oslo", "Lima", "Cairo", "Perth", "Quito"]
PLAYERS = ["Kyle Lowry", "Ann Lee", "Bo Ray", "Dana Orr"]
NUMBERS = {"Zwei": "Two", "Drei": "Three", "Vier": "Four"}
ANIMALS = {"Hunde": "dogs", "Katzen": "cats", "Vögel": "birds", "Pferde": "horses"}
DEEDS = {"spielen": "play", "schlafen": "sleep", "laufen": "run"}
PLACES = {"im Schnee": "in the snow", "am Baum": "by the tree"}
FORMULAS = [r"x ^ { 2 } + 1", r"\frac { 1 } { x }", r"x + 2", r"2 x - 1", r"\sqrt { x + 1 }"]


def lines(items):
    return "".join(f"{item}\n" for item in items)


def json_lines(records):
    return lines(json.dumps(record, ensure_ascii=False) for record in records)


def sheet(rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return file.getvalue()


def restaurants(count):
    """Each one's `mr` and text."""
    for n in range(count):
        name, food, area = NAMES[n % 6], FOODS[n // 6 % 4], AREAS[n // 24 % 2]
        text = f"{name} is a pub that serves {food} food in the {area}."
        yield f"name[{name}], eatType[pub], food[{food}], area[{area}]", text


def e2e(count):
    return sheet([("mr", "ref"), *restaurants(count)])


def sentences(count):
    """German and English."""
    chance = random.Random(0)
    for _ in range(count):
        words = [chance.choice([*each.items()]) for each in (NUMBERS, ANIMALS, DEEDS, PLACES)]
        yield [" ".join(side) + "." for side in zip(*words, strict=True)]


def story(n):
    """A text, and the sentence that sums it up."""
    summary = f"{NAMES[n % 6]} opened {10 + n} rooms in {CITIES[n % 5]}."
    return f"Guests come all year. {summary} The sea is near. Book early.", summary


def cnndm(count):
    return sheet([("id", "article", "highlights"), *((n, *story(n)) for n in range(count))])


def reuters(count):
    def item(n):
        firm = "".join(random.Random(n).sample("BCDFGHKLMNPRST", 5)).title()
        return (
            f'<REUTERS NEWID="{n}"><TITLE>{firm.upper()} OPENS HOTEL</TITLE>'
            f"<BODY>{firm} &lt;X> said it opened a hotel.\n    More.\n Reuter</BODY></REUTERS>"
        )

    return lines(map(item, range(count)))


def squad(count):
    def paragraph(n):
        text, city = story(n)[0], CITIES[n % 5]
        answers = [{"text": city, "answer_start": text.index(city)}]
        return {"context": text, "qas": [{"id": str(n), "question": "Where?", "answers": answers}]}

    return json.dumps({"data": [{"title": "Inns", "paragraphs": [*map(paragraph, range(count))]}]})


def rotowire(count):
    def game(n):
        chance = random.Random(n)
        points, assists = chance.sample(range(15, 40), 4), chance.sample(range(2, 14), 4)
        columns = {"PLAYER_NAME": PLAYERS, "PTS": points, "AST": assists}
        said = "{} scored {} points and had {} assists .".format
        return {
            "day": f"01_{n % 28 + 1:02}_17",
            **{"home_name": "Hawks", "home_line": {"TEAM-PTS": str(100 + n)}},
            **{"vis_name": "Heat", "vis_line": {"TEAM-PTS": str(60 + n)}},
            "box_score": {key: dict(enumerate(map(str, own))) for key, own in columns.items()},
            "summary": " ".join(map(said, PLAYERS[:3], points, assists)).split(),
        }

    return json.dumps([*map(game, range(count))])


def webnlg(count):
    entries = (
        f'<entry category="Inn" eid="Id{n}"><modifiedtripleset><mtriple>The_Mill | city | '
        f'"{CITIES[n % 5]}"@en</mtriple></modifiedtripleset><lex>It is there.</lex></entry>'
        for n in range(count)
    )
    return f'<?xml version="1.0" encoding="UTF-8"?><benchmark><entries>{lines(entries)}</entries></benchmark>'  # noqa: E501


def wikibio(count):
    """The infoboxes, and the first sentences."""
    lives = [(*PLAYERS[n % 4].lower().split(), n % 28 + 1, 1900 + n) for n in range(count)]
    box = "name_1:{}\tname_2:{}\tbirth_date_1:{}\tbirth_date_2:may\tbirth_date_3:{}\tjob:<none>"
    text = "{} {} -lrb- born {} may {} -rrb- is a player ."
    return [lines(form.format(*life) for life in lives) for form in (box, text)]


def inkml(n):
    """x + 1, a little different for each `n`."""
    shapes = {
        "x": [f"0 {n % 4}, 10 10", "10 0, 0 10"],
        "+": ["15 5, 25 5", "20 0, 20 10"],
        "1": [f"30 0, {30 + n % 5} 10"],
    }
    parts = ['<annotation type="truth">$x + 1$</annotation>']
    for symbol, strokes in shapes.items():
        parts += [f'<trace id="{symbol}{k}">{points}</trace>' for k, points in enumerate(strokes)]
        views = "".join(f'<traceView traceDataRef="{symbol}{k}"/>' for k in range(len(strokes)))
        parts += [f'<traceGroup><annotation type="truth">{symbol}</annotation>{views}</traceGroup>']
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{lines(parts)}</ink>'
