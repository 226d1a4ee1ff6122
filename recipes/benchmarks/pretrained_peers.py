"""t5-small in transformers and CTranslate2: texts as JSON on stdin; seconds and outputs on stdout.

Usage: python pretrained_peers.py CONVERTED_MODEL THREADS SETTING...
"""

import json
import sys
import time

import ctranslate2
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL, BEAM, MAX_LENGTH = "google-t5/t5-small", 4, 256
BATCH, CT2_BATCH = 16, 64  # each peer's fastest of 16, 32 and 64
converted, threads, *settings = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(MODEL)
torch.set_num_threads(int(threads))


def with_transformers(dtype):
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, dtype=dtype)

    @torch.inference_mode()
    def translate(texts):
        ordered, outputs = sorted(texts, key=lambda text: len(tokenizer(text).input_ids)), {}
        for start in range(0, len(texts), BATCH):
            batch = ordered[start : start + BATCH]
            made = model.generate(
                **tokenizer(batch, padding=True, return_tensors="pt"),
                num_beams=BEAM,
                early_stopping=True,
                max_new_tokens=MAX_LENGTH,
            )
            outputs |= zip(batch, tokenizer.batch_decode(made, True), strict=True)
        return [outputs[text] for text in texts]

    return translate


def with_ctranslate2(dtype):
    model = ctranslate2.Translator(converted, compute_type=dtype, intra_threads=int(threads))

    def translate(texts):
        sources = [tokenizer.convert_ids_to_tokens(ids) for ids in tokenizer(texts).input_ids]
        made = model.translate_batch(sources, beam_size=BEAM, max_batch_size=CT2_BATCH)
        said = [tokenizer.convert_tokens_to_ids(each.hypotheses[0]) for each in made]
        return tokenizer.batch_decode(said, True)

    return translate


def timed(setting, texts):
    peer, dtype = setting.split()
    translate = {"transformers": with_transformers, "CTranslate2": with_ctranslate2}[peer](dtype)
    translate(texts[:1])
    start = time.perf_counter()
    outputs = translate(texts)
    return time.perf_counter() - start, outputs


texts = json.load(sys.stdin)
json.dump({setting: timed(setting, texts) for setting in settings}, sys.stdout)
