import runpy
from pathlib import Path

import pytest

from gentool.commands.train_hsmm import train_hsmm

CATALOGUE = Path(__file__).parents[2] / "recipes/products/catalogue.py"


@pytest.fixture(scope="session")
def products():
    """Records of a made-up shop. A third of the texts promise free delivery."""
    return [
        {
            "target": row.pop("description"),
            "table": row | {"colours": row["colours"].split(";")},
        }
        for row in runpy.run_path(CATALOGUE)["products"](300)
    ]


@pytest.fixture(scope="session")
def shop(products, tmp_path_factory):
    """The folder of a model trained on them."""
    folder = tmp_path_factory.mktemp("models") / "shop"
    train_hsmm(products, folder, states=24, hidden=64)
    return folder
