import shutil
from itertools import count

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from gentool.commands.view import view

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="session")
def window(browser):
    """One tab for every test, since opening another costs more than most of them."""
    return browser.new_page()


@pytest.fixture
def open_page(window, tmp_path):
    """Show records. The test fails if the page logs anything, or asks for anything."""
    faults, numbers = [], count()

    def note_request(request):
        if not request.url.startswith(("data:", tmp_path.as_uri() + "/page-")):
            faults.append(request.url)

    def note(message):
        faults.append(str(message))

    listeners = {"console": note, "pageerror": note, "request": note_request}
    for event, listener in listeners.items():
        window.on(event, listener)

    def show(records, *, width=1280, scheme="light", **options):
        path = tmp_path / f"page-{next(numbers)}.html"
        path.write_text(view(records, **options), "utf-8")
        window.mouse.move(0, 0)
        window.set_viewport_size({"width": width, "height": 900})
        window.emulate_media(color_scheme=scheme)
        window.goto(path.as_uri())
        return window

    yield show
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert faults == []


class Samples:
    """A record of each kind, with `name` in every place that holds a user's text."""

    @staticmethod
    def segmented(name="Aromi", template=1, omitted=("area",)):
        phrases = [(name, "name"), (" serves ", None), ("Thai", "food"), (".", None)]
        return {
            "table": {"name": name, "food": "Thai", "area": "riverside"},
            "output": f"{name} serves Thai.",
            "template": template,
            "omitted": list(omitted),
            "segments": [
                {"text": text, "state": state, "field": field}
                for state, (text, field) in enumerate(phrases)
            ],
        }

    @staticmethod
    def checked(name="Aromi", said="Greek"):
        output = f"{name} serves {said} since 1987."
        facts = [("name", name, 0, name), ("food", said, len(name) + 8, "Thai")]
        return {
            "table": {"name": name, "food": "Thai", "area": "riverside"},
            "output": output,
            "facts": [
                {"entity": None, "field": field, "value": value}
                | {"start": start, "end": start + len(value), "supported": value == true}
                | ({} if value == true else {"expected": true})
                for field, value, start, true in facts
            ],
            "omitted": ["area"],
            "unverified": [{"text": "1987", "start": len(output) - 5, "end": len(output) - 1}],
        }

    @staticmethod
    def traced(name="Tom", verb=" sleeps"):
        def step(text, attention, probability, rival, place):
            return {
                "text": text,
                "probability": probability,
                "copy": 0.75 if place == 0 else 0.0,
                "attention": attention,
                "alternatives": [
                    {"text": text, "probability": probability},
                    {"text": rival, "probability": round(0.99 - probability, 2)},
                ],
                "point": [place, place**2],
                "neighbors": [
                    {"example": 0, "start": 6, "end": 10, "similarity": 0.9, "point": [1, 2]}
                ],
            }

        return {
            "id": 12.5,
            "text": f"{name} schläft",
            "output": name + verb,
            "score": -0.8,
            "trace": [
                {
                    "source": [{"text": name}, {"text": " schläft"}],
                    "steps": [
                        step(name, [0.9, 0.1], 0.9, "He", 0),
                        step(verb, [0.2, 0.8], 0.6, " naps", 1),
                    ],
                    "beam": [
                        {"text": name, "parent": None, "score": -0.1, "fate": "chosen"},
                        {"text": "He", "parent": None, "score": -2.4, "fate": "extended"},
                        {"text": verb, "parent": 0, "score": -0.6, "fate": "chosen"},
                        {"text": " dozes", "parent": 1, "score": -2.9, "fate": "pruned"},
                    ],
                    "examples": [{"location": name, "source": name, "target": "😀 Ann naps"}],
                }
            ],
        }

    @staticmethod
    def summarised(name="Aromi"):
        text = f"😀 It rained. {name} opened. " + "Nothing happened. " * 300 + "It closed."
        starts = {sentence: text.index(sentence) for sentence in (f"{name} opened.", "It closed.")}
        return {
            "text": text,
            "output": " ".join(starts),
            "sentences": [
                {"start": at, "end": at + len(s), "score": 0.5} for s, at in starts.items()
            ],
        }

    @staticmethod
    def answered(name="Aromi"):
        context = f"😀\n\nIt is called {name} now."
        return {
            "question": f"Is it {name}?",
            "passages": [
                {"text": text, "source": name, "start": 0, "score": 3.0}
                for text in ("Nothing here.", context)
            ],
            "context": context,
            "output": name,
            "start": 16,
            "end": 16 + len(name),
            "score": 0.9,
        }

    @classmethod
    def all(cls, name="Aromi"):
        makers = (cls.segmented, cls.checked, cls.traced, cls.summarised, cls.answered)
        return [
            *(make(name) | {"id": name, "target": name} for make in makers),
            {"table": [[name, name, name]], "output": name, "plan": [[[name, name, name]]]},
            {"id": 1, "count": 3, "pattern": "{name} is " + name, "example": name},
            {"table": {name: name}, "output": name, "prefix": name, name: 1},
            {name: name, "bleu": 12.5},
            {"error": name},
        ]


@pytest.fixture
def samples():
    return Samples


@pytest.fixture
def formula(tmp_path):
    """A traced image of 2 by 4 patches, whose one token looks at the last of the top row."""
    Image.new("L", (100, 40), 255).save(tmp_path / "formula.png")
    step = {"text": "x", "probability": 1, "alternatives": []}
    part = {
        "grid": {"rows": 2, "columns": 4, "box": [10, 0, 90, 40]},
        "steps": [step | {"attention": [0, 0, 0.2, 0.8, 0, 0, 0, 0]}],
    }
    return {"image": str(tmp_path / "formula.png"), "output": "x", "trace": [part]}


@pytest.fixture
def training(tmp_path):
    """The folder of a model that is still training."""
    (folder := tmp_path / "model.partial").mkdir()
    (folder / "metrics.jsonl").write_text(
        '{"stage": 1, "task": "Learning", "step": 50, "loss": 4.0, "learning_rate": 0.003}\n'
        '{"stage": 1, "task": "Learning", "step": 50, "valid_loss": 4.25}\n'
        '{"stage": 1, "task": "Learning", "step": 100, "loss": 2.0, "learning_rate": 0.001}\n'
        '{"stage": 1, "task": "Learning", "step": 100, "valid_loss": 2.5}\n'
    )
    return tmp_path / "model"
