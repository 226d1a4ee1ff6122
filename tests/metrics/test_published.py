"""The E2E challenge's published scores, from its entrants' published outputs."""

import pytest

from gentool.commands.preprocess import preprocess
from gentool.commands.score import score


def outputs_of(system, data):
    outputs = data / f"e2e/systems/{system}.tsv.gz"
    return preprocess("e2e", [data / "e2e/testset_w_refs.csv.gz"], outputs=outputs)


@pytest.mark.parametrize(
    ("system", "bleu", "nist", "rouge", "cider"),
    [
        ("tgen", 65.93, 8.6094, 68.50, 2.2338),
        ("slug", 66.19, 8.6130, 67.72, 2.2615),
        ("harv", 64.96, 8.5268, 68.72, 2.0850),
        ("tuda", 56.57, 7.4544, 66.14, 1.8206),
        ("sheff1", 60.15, 8.3075, 67.78, 2.1775),
        ("gong", 64.22, 8.3453, 66.45, 2.2721),
        ("nle", 65.34, 8.5300, 68.29, 2.1539),
        ("zhang", 65.45, 8.1840, 70.83, 2.1012),
        ("chen", 58.59, 5.4383, 67.14, 1.5790),
    ],
)
def test_a_published_row(data, system, bleu, nist, rouge, cider):
    scores = score(
        outputs_of(system, data), ["bleu", "nist", "coco-rouge", "cider"], lowercase=True
    )
    assert (scores["bleu"], scores["nist"], scores["coco_rouge"]) == (bleu, nist, rouge)
    assert scores["cider"] == pytest.approx(cider, abs=0.0005)


def test_bleu_is_cased_by_default(data):
    assert score(outputs_of("tgen", data), ["bleu"])["bleu"] == 62.13
