import json

import pytest
import torch
from PIL import Image, ImageDraw, ImageFont, ImageOps

from gentool.commands.train_seq2seq import train_seq2seq
from gentool.commands.translate import translate
from gentool.latex.remix import is_whole
from gentool.latex.tokens import tokenize
from gentool.nn.distortion import Distortion, distort
from gentool.nn.padding import collate
from gentool.records import GentoolError, read_records
from gentool.seq2seq.model import Seq2Seq
from gentool.seq2seq.settings import Settings
from gentool.storage import open_model
from gentool.training.budget import Budget

FORMULAS = ["x", "7", "x 7", "7 x", "x ^ { 7 }", "7 _ { x }", "7 ^ { x } 7", "x x _ { 7 }"]


def draw(formula):
    image, left, shift = Image.new("L", (110, 70), 255), 10, 0
    for token in formula.split():
        shift = {"^": -12, "_": 18, "}": 0}.get(token, shift)
        if token.isalnum():
            font = ImageFont.load_default(20 if shift else 28)
            ImageDraw.Draw(image).text((left, 16 + shift), token, 0, font)
            left += 20
    return image


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Images, and `train.jsonl`, which names them by relative paths."""
    folder = tmp_path_factory.mktemp("formulas")
    for number, formula in enumerate(FORMULAS):
        draw(formula).save(folder / f"{number}.png")
    lines = [json.dumps({"image": f"{n}.png", "target": text}) for n, text in enumerate(FORMULAS)]
    (folder / "train.jsonl").write_text("\n".join(2 * lines))
    return folder


def train(folder, out, steps, init=None, **settings):
    shape = {} if init else {"width": 32, "decoder_layers": 1}
    records = read_records([folder / "train.jsonl"])
    chosen = Settings(dropout=0, **shape, **settings)
    train_seq2seq(records, out, settings=chosen, init=init, budget=Budget(steps=steps))
    return out


@pytest.fixture(scope="module")
def model(folder):
    return train(folder, folder / "model", 120, learning_rate=0.01)


def outputs(model, paths, **options):
    return [each["output"] for each in translate(read_records(paths), model, **options)]


def test_it_reads_what_it_learned(model, folder):
    assert outputs(model, [folder / "train.jsonl"]) == 2 * FORMULAS


def test_an_image_named_on_the_command_line_needs_no_tex(model, folder, gentool):
    arguments = "translate", "--model", model, "--format", "text", "0.png", "4.png"
    assert gentool(*arguments, cwd=folder, env={"PATH": ""}).stdout == "x\nx ^ { 7 }\n"


def test_size_margins_jpeg_and_background_change_nothing(model, tmp_path):
    image, clear = draw("7 ^ { x } 7"), Image.new("RGBA", (110, 70))
    clear.putalpha(ImageOps.invert(image))
    variants = {
        "small.png": image.resize((77, 49)),
        "large.png": image.resize((220, 140)),
        "margins.png": ImageOps.expand(image, 200, 255),
        "lossy.jpg": image,
        "dark.png": ImageOps.invert(image),
        "clear.png": clear,
    }
    for name, variant in variants.items():
        variant.save(tmp_path / name)
    assert outputs(model, [tmp_path / name for name in variants]) == 6 * ["7 ^ { x } 7"]


def test_an_image_is_encoded_alike_in_any_batch(model, folder):
    loaded = Seq2Seq.load(open_model(model, "seq2seq"))
    small, large = (
        loaded.codec.read({"image": str(folder / name)}, True).parts[0].arrays
        for name in ("0.png", "7.png")
    )
    alone, beside = (
        loaded.network.eval().remember(collate(batch, torch.device("cpu")))
        for batch in ([small], [small, large])
    )
    assert not beside.mask[0].all()
    torch.testing.assert_close(beside.states[0, beside.mask[0]], alone.states[0], atol=1e-4, rtol=0)


def test_a_blank_image_gives_nothing_and_says_so(model, tmp_path):
    Image.new("L", (40, 20), 255).save(tmp_path / "blank.png")
    (record,) = translate(read_records([tmp_path / "blank.png"]), model)
    assert (record["output"], record["blank"]) == ("", True)


def test_an_output_at_the_limit_is_flagged_and_closed(model, folder):
    records = [{"image": str(folder / "4.png"), "prefix": "x ^ {"}]
    (record,) = translate(records, model, max_length=4, beam=1)
    assert (record["output"], record["truncated"]) == ("x ^ { 7 }", True)


@pytest.mark.parametrize("arch", ["transformer", "attention", "rnn", "window"])
def test_even_an_untrained_model_writes_whole_formulas(arch, folder, tmp_path):
    untrained = train(folder, tmp_path / "model", 1, arch=arch)
    (record,) = translate(read_records([folder / "6.png"]), untrained, n_best=10, min_length=6)
    assert len(record["n_best"]) > 1
    assert all(is_whole(tokenize(each["output"])) for each in record["n_best"])


def test_a_whole_page_is_refused(model, tmp_path):
    page = Image.new("L", (2000, 1500), 255)
    for top in range(0, 1500, 70):
        for left in range(0, 2000, 110):
            page.paste(draw("7 x 7 x"), (left, top))
    page.save(tmp_path / "page.png")
    with pytest.raises(GentoolError, match=r"page\.png: too much"):
        outputs(model, [tmp_path / "page.png"])


def test_training_names_a_missing_image(tmp_path):
    (tmp_path / "train.jsonl").write_text('{"image": "gone.png", "target": "x"}\n')
    with pytest.raises(GentoolError, match=r"train\.jsonl:1: .*gone\.png"):
        train(tmp_path, tmp_path / "model", 1)


def test_fine_tuning_starts_from_what_was_learned(model, folder, tmp_path):
    tuned = train(folder, tmp_path / "tuned", 1, init=model, learning_rate=1e-5)
    assert outputs(tuned, [folder / "4.png"]) == ["x ^ { 7 }"]


def test_the_trace_places_its_grid_over_the_ink(model, folder):
    (record,) = translate(read_records([folder / "6.png"]), model, trace=True)
    (trace,) = record["trace"]
    assert "".join(step["text"] for step in trace["steps"][:-1]) == "7 ^ { x } 7"
    grid, ink = trace["grid"], ImageOps.invert(draw("7 ^ { x } 7")).getbbox()
    assert len(trace["steps"][0]["attention"]) == grid["rows"] * grid["columns"]
    margins = [ink[side] - grid["box"][side] for side in (0, 1)]
    margins += [grid["box"][side] - ink[side] for side in (2, 3)]
    assert all(0 < margin < 20 for margin in margins)


def test_distortion_keeps_the_ink_inside_the_new_size():
    pictures, sizes = torch.zeros(2, 1, 32, 96), torch.tensor([[32, 96], [20, 40]])
    pictures[0, 0, 3:29, 3:93] = pictures[1, 0, 3:17, 3:37] = 1
    torch.manual_seed(0)
    for _ in range(20):
        changed, new_sizes = distort(pictures, sizes, Distortion(0.2, 0.35, 0.1, 0), cell=8)
        assert changed.shape[2] % 8 == changed.shape[3] % 8 == 0
        for picture, (height, width) in zip(changed[:, 0], new_sizes.tolist(), strict=True):
            assert picture[:height, :width].sum() > max(0.99 * picture.sum(), 0.3 * height * width)


@pytest.mark.gpu
def test_it_learns_on_a_gpu(folder, tmp_path):
    trained = train(folder, tmp_path / "model", 150, learning_rate=0.01)
    assert outputs(trained, [folder / "train.jsonl"]) == 2 * FORMULAS
