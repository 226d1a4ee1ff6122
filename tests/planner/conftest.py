"""A small world with no basketball in it: two chains of shops, and a report on their week."""

import random

import pytest

from gentool.commands.train_planner import train_planner
from gentool.training.budget import Budget

CHAINS = ["Northway", "Goodmans", "Pellam", "Quickstop", "Larder", "Brindle"]
TOWNS = [
    f"{first} {last}"
    for first in ("Upper", "Lower", "Great", "Little")
    for last in ("Ashby", "Dunmow", "Horton", "Kirkby", "Melton", "Norton", "Sutton", "Walden")
]


def make_report(seed):
    rng = random.Random(seed)
    chains, towns = rng.sample(CHAINS, 2), rng.sample(TOWNS, 7)
    takings = sorted(rng.sample(range(200, 900), 2), reverse=True)
    orders = sorted(rng.sample(range(20, 99), 6), reverse=True)
    rows = {chain: {"takings": f"${sum_}"} for chain, sum_ in zip(chains, takings, strict=True)}
    for town, count in zip(towns, orders, strict=False):
        rows[town] = {"chain": rng.choice(chains), "orders": count, "returns": rng.randint(1, 9)}
        rows[town] |= {"staff": rng.randint(10, 19), "floor": rng.randint(100, 199)}
    rows[towns[-1]] = {"chain": chains[0]}  # closed for the week

    day = rng.choice(["Monday", "Friday"])
    text = [f"{chains[0]} outsold {chains[1]}, ${takings[0]} to ${takings[1]}, on {day}."]
    for place, town in enumerate(towns[:3]):
        row = rows[town]
        verb = rng.choice(["took", "handled"]) if place else "led with"
        returns = "one return" if row["returns"] == 1 else f"{row['returns']} returns"
        rest = rng.choice([f" and {returns}", f" with {row['staff']} staff"])
        text.append(f"{town} {verb} {row['orders']} orders{rest}.")
    if seed % 3 == 0:
        text.append(f"{towns[0]} expects {rng.randint(1000, 2000)} orders from Tokyo.")
    names = rng.sample(list(rows), len(rows))
    table = [[name, field, value] for name in names for field, value in rows[name].items()]
    return {"id": seed, "table": table, "target": " ".join(text)}


@pytest.fixture(scope="session")
def reports():
    """Weeks that no model here has trained on."""
    return [make_report(seed) for seed in range(1000, 1040)]


@pytest.fixture(scope="session")
def training_reports():
    return [make_report(seed) for seed in range(160)]


@pytest.fixture(scope="session")
def planner(tmp_path_factory, training_reports):
    folder = tmp_path_factory.mktemp("planner") / "model"
    train_planner(training_reports, folder, budget=Budget(steps=120))
    return folder
