"""Write a made-up shop's spreadsheet, for the tutorial: `python catalogue.py 400 > shop.csv`.

Like real copy, its descriptions vary in order and wording, and some promise free delivery, which
is in no column.
"""

import csv
import random
import sys

SYLLABLES = ["al", "bor", "cas", "den", "fel", "gar", "hal", "kin", "lor", "mar", "nor", "ves"]
RANGES = ["", "", " Pro", " Lite", " Classic", " 2"]
CATEGORIES = ["jacket", "backpack", "hat", "anorak", "scarf", "holdall", "tent"]
MATERIALS = ["wool", "nylon", "leather", "cotton", "canvas"]
COLOURS = ["red", "blue", "black", "olive", "grey", "white", "orange", "navy"]
FRAMES = [
    "The {name} is a {proof} {material} {category}{chat}. It comes in {colours} and costs {price}.",
    "The {name} is a {material} {category} that costs {price}{chat}. It is {is_proof} and comes in"
    " {colours}.",
    "Priced at {price}, the {name} is a {proof} {category} made of {material}{chat}. It is"
    " available in {colours}.",
    "The {name} {category} is made of {material} and is {is_proof}. It is available in {colours}"
    " for {price}{chat}.",
    "Available in {colours}, the {name} is a {material} {category}. It is {is_proof} and costs"
    " {price}{chat}.",
    "For {price}, the {name} is a {proof} {material} {category} in {colours}{chat}.",
    "Made of {material}, the {name} is a {category} that comes in {colours}. It costs {price} and"
    " is {is_proof}.",
]


def product(rng):
    colours = rng.sample(COLOURS, rng.randint(1, 4))
    waterproof = rng.random() < 0.5
    row = {
        "name": "".join(rng.sample(SYLLABLES, 3)).title() + rng.choice(RANGES),
        "category": rng.choice(CATEGORIES),
        "material": rng.choice(MATERIALS),
        "colours": ";".join(colours),
        "price": f"${rng.randint(8, 240)}.{rng.choice(['00', '50', '99'])}",
        "waterproof": "yes" if waterproof else "no",
    }
    wording = {
        "colours": " and ".join(filter(None, [", ".join(colours[:-1]), colours[-1]])),
        "proof": "waterproof" if waterproof else "non-waterproof",
        "is_proof": "waterproof" if waterproof else "not waterproof",
        "chat": rng.choice(["", "", " with free delivery"]),
    }
    text = rng.choice(FRAMES).format(**row | wording).replace(" a anorak", " an anorak")
    return row | {"description": text}


def products(count, seed=0):
    rng = random.Random(seed)
    return [product(rng) for _ in range(count)]


if __name__ == "__main__":
    rows = products(*map(int, sys.argv[1:]))
    writer = csv.DictWriter(sys.stdout, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
