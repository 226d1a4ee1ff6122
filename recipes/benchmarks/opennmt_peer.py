"""The peers' side of seq2seq.py. It runs in their environment, in a folder of tokenised text.

`python opennmt_peer.py FUNCTION JSON` calls a function below, and prints its result as JSON.
"""

import json
import os
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import mean

os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"  # its checkpoints are pickles

EVERY = 15  # steps between reports and checkpoints

# gentool's default shape, and a short warm-up that suits a short run.
OPTIONS = {
    "data": {"corpus_1": {"path_src": "train.source", "path_tgt": "train.target"}},
    "src_vocab": "vocabulary.source",
    "tgt_vocab": "vocabulary.target",
    "save_data": "data",
    "save_model": "model",
    "overwrite": True,
    "seed": 1,
    "report_every": EVERY,
    "encoder_type": "transformer",
    "decoder_type": "transformer",
    "layers": 3,
    "heads": 4,
    "hidden_size": 256,
    "word_vec_size": 256,
    "transformer_ff": 1024,
    "position_encoding": True,
    "share_decoder_embeddings": True,
    "self_attn_type": "scaled-dot",
    "dropout": [0.1],
    "attention_dropout": [0.0],
    "label_smoothing": 0.1,
    "param_init": 0,
    "param_init_glorot": True,
    "optim": "adam",
    "adam_beta2": 0.98,
    "decay_method": "noam",
    "learning_rate": 0.35,
    "warmup_steps": 200,
    "max_grad_norm": 0,
    "batch_type": "tokens",
    "normalization": "tokens",
    "batch_size": 2048,
    "bucket_size": 32768,
    "num_workers": 0,
}


def train(seconds, copy=False):
    """Until the first checkpoint past `seconds`, which becomes trained.pt."""
    options = OPTIONS | {"save_checkpoint_steps": EVERY, "keep_checkpoint": 2}
    Path("config.json").write_text(json.dumps(options | {"copy_attn": copy, "share_vocab": copy}))

    def command(module):
        return [sys.executable, "-m", f"onmt.bin.{module}", "-config", "config.json"]

    subprocess.run([*command("build_vocab"), "-n_sample", "-1"], check=True, capture_output=True)
    start, rates = time.perf_counter(), []
    with subprocess.Popen(command("train"), stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr:
            rates += map(int, re.findall(r"/ *(\d+) tok/s", line))
            if "Saving checkpoint" in line and (taken := time.perf_counter() - start) > seconds:
                time.sleep(2)
                process.kill()
                break
    steps = EVERY * len(rates)
    Path(f"model_step_{steps}.pt").rename("trained.pt")
    rate = round(mean(rates[1:] or rates))
    return {"tokens_per_second": rate, "steps": steps, "seconds": round(taken)}


def mend_copier():
    """OpenNMT-py 3.5.1 looks for a copy generator's weights elsewhere than it saves them."""
    import torch

    checkpoint = torch.load("trained.pt")
    checkpoint["model"] |= {f"generator.{k}": v for k, v in checkpoint["generator"].items()}
    torch.save(checkpoint | {"generator": {}}, "trained.pt")


def transplant(weights):
    """Write gentool's weights into the checkpoint, as same.pt: every tool then runs one model."""
    import torch
    from safetensors.torch import load_file

    ours, checkpoint = load_file(weights), torch.load("trained.pt")
    theirs = checkpoint["model"]
    for name, weight in theirs.items():
        if name.endswith("bias"):
            weight.zero_()

    def norm(name, own):
        theirs.update({f"{name}.{part}": ours[f"{own}.{part}"] for part in ("weight", "bias")})

    def linear(names, own):
        parts = ours[f"{own}.weight"].chunk(len(names))
        theirs.update({f"{name}.weight": part for name, part in zip(names, parts, strict=True)})

    for side, stack, layers, embedding, key in (
        ("encoder", "encoder.stack", "transformer", "encoder.embedding", "src"),
        ("decoder", "decoder", "transformer_layers", "embedding", "tgt"),
    ):
        pieces = json.loads(Path(f"pieces.{key}").read_text())
        rows = [pieces.get(piece, 0) for piece in checkpoint["vocab"][key]]
        front = f"{side}.embeddings.make_embedding"
        theirs[f"{front}.emb_luts.0.weight"] = ours[f"{embedding}.weight"][rows]
        angles = torch.arange(5000)[:, None, None] * torch.logspace(0, -4, 128)
        theirs[f"{front}.pe.pe"] = torch.cat([angles.sin(), angles.cos()], 2)
        norm(f"{side}.layer_norm", f"{stack}.norm")
        for number in range(OPTIONS["layers"]):
            to, own = f"{side}.{layers}.{number}", f"{stack}.blocks.{number}"
            norm(f"{to}.layer_norm{'_1' * (side == 'decoder')}", f"{own}.self_in.0")
            parts = ("query", "keys", "values")
            linear([f"{to}.self_attn.linear_{part}" for part in parts], f"{own}.self_in.1")
            linear([f"{to}.self_attn.final_linear"], f"{own}.self_out.0")
            norm(f"{to}.feed_forward.layer_norm", f"{own}.expand.0")
            linear([f"{to}.feed_forward.w_1"], f"{own}.expand.1")
            linear([f"{to}.feed_forward.w_2"], f"{own}.contract.0")
            if side == "decoder":
                norm(f"{to}.layer_norm_2", f"{own}.cross_in.0")
                linear([f"{to}.context_attn.linear_query"], f"{own}.cross_in.1")
                linear(
                    [f"{to}.context_attn.linear_{part}" for part in parts[1:]], f"{own}.remember"
                )
                linear([f"{to}.context_attn.final_linear"], f"{own}.cross_out.0")
    checkpoint["generator"]["weight"] = theirs[f"{front}.emb_luts.0.weight"]
    checkpoint["generator"]["bias"].zero_()
    torch.save(checkpoint, "same.pt")


def opennmt(model, split, batch, options=""):
    """Seconds to translate, less loading, and the outputs."""
    from onmt import inference_engine
    from onmt.bin.translate import _get_parser
    from onmt.utils.parse import ArgumentParser

    given = f"-model {model} -src {split}.source -beam_size 5 -batch_size {batch}"
    parsed = _get_parser().parse_args(f"{given} -batch_type sents -max_length 80 {options}".split())
    ArgumentParser._get_all_transform_translate(parsed)
    engine = inference_engine.InferenceEnginePY(parsed)
    # The engine forgets to tell its reader that a model copies.
    inference_engine.build_dynamic_dataset_iter = partial(
        inference_engine.build_dynamic_dataset_iter, copy=engine.translator.copy_attn
    )
    start = time.perf_counter()
    *_, outputs = engine.infer_file()
    return time.perf_counter() - start, [best for best, *_ in outputs]


def ctranslate2(model, split, batch, precision, workers):
    from ctranslate2 import Translator, converters

    converter = converters.OpenNMTPyConverter(model, unsafe_deserialization=True)
    folder = converter.convert("converted", force=True)
    threads = max(1, len(os.sched_getaffinity(0)) // workers)
    engine = Translator(
        folder, compute_type=precision, inter_threads=workers, intra_threads=threads
    )
    sources = [line.split() for line in Path(f"{split}.source").read_text().splitlines()]
    engine.translate_batch(sources[:8])
    start = time.perf_counter()
    results = engine.translate_batch(sources, beam_size=5, max_batch_size=batch)
    return time.perf_counter() - start, [" ".join(each.hypotheses[0]) for each in results]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](**json.loads(sys.argv[2]))))
