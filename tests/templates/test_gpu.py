import pytest

from gentool.commands.eval_extractive import eval_extractive
from gentool.commands.generate import generate
from gentool.commands.segment_hsmm import segment_hsmm
from gentool.commands.train_hsmm import train_hsmm
from gentool.nn.hardware import chosen

pytestmark = pytest.mark.gpu

TABLES = [
    {"name": "Aromi", "eatType": "pub", "food": food, "area": area, "customer rating": rating}
    for food in ("Thai", "Italian", None)
    for area in ("riverside", None)
    for rating in ("high", "1 out of 5", None)
]


@pytest.mark.parametrize(
    "style", [{}, {"template": 17}, {"vary": True, "follow": "states"}, {"n_best": 3}]
)
def test_the_bundled_model_writes_on_a_gpu_what_it_does_on_a_cpu(style):
    def work():
        written = [*generate(TABLES, **style)]
        pairs = [record | {"target": record["output"]} for record in written]
        return written, [*segment_hsmm(pairs)], eval_extractive(pairs)

    on_gpu = work()
    chosen.device = "cpu"
    assert on_gpu == work()


def test_a_model_trained_on_a_gpu_says_true_things_on_a_cpu(products, tmp_path):
    train_hsmm(products[:250], tmp_path / "m", states=24, hidden=64, top=5)
    chosen.device = "cpu"
    written = [*generate(products[250:], model=tmp_path / "m")]
    assert not any(record["omitted"] for record in written)
    assert eval_extractive(written, literal=True)["rg_precision"] == 100
