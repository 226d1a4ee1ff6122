"""Fine-tuning a pretrained model, into a model folder that needs no network."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import torch.nn.functional as F
from torch import Tensor, nn

from gentool.nn.device import default_device
from gentool.nn.dropout import Dropout
from gentool.pretrained.generation import Generation
from gentool.pretrained.hub import Checkpoint, distinct_arrays
from gentool.pretrained.wording import Form, split_instruction
from gentool.search.parts import SUMMARY_SHARE
from gentool.storage import save_model
from gentool.training.budget import Budget
from gentool.training.corpus import Corpus, Group, some_groups
from gentool.training.loop import Task, fit, step_seconds
from gentool.training.sequences import PADDING, Batch, example, tokens_in, windows

T = TypeVar("T")
Pair = tuple[str, list[str]]  # a source's wording, with its references

EPOCHS, LEAST_STEPS, PATIENCE = 3, 60, 5
BATCH_TOKENS = 2048
RATES = {"t5": 5e-4, "mt5": 5e-4, "gpt2": 1e-4}
USUAL_RATE = 5e-5
BEAM = 4
DROPOUT_SETTINGS = {"dropout", "dropout_rate", "resid_pdrop", "embd_pdrop", "attn_pdrop"}
# These suited the task that the model had before.
OLD_TASK = ("min_length", "max_length", "min_new_tokens", "max_new_tokens", "no_repeat_ngram_size")


@dataclass(frozen=True)
class Tuning:
    checkpoint: Checkpoint
    budget: Budget
    seed: int
    folder: Path
    batch_tokens: int | None = None
    learning_rate: float | None = None
    dropout: float | None = None

    def on_texts(self, corpus: Corpus[str]) -> dict[str, Any]:
        """Train a causal model and save it. Gives the training record."""
        generation = Generation.of(self.checkpoint)

        def groups(text: str) -> Iterator[Group]:
            tokens = [generation.start, *self.checkpoint.output_tokens(text), generation.ends[0]]
            return windows(tokens, min(generation.positions, self.batch_tokens or BATCH_TOKENS))

        # Texts were learned from their opening token on, so prompts must have it too.
        tuned = self._with_settings(opens_texts=True)
        return self._train("lm", tuned, corpus, groups)

    def on_pairs(self, corpus: Corpus[Pair], form: Form) -> dict[str, Any]:
        """Train an encoder-decoder and save it. Gives the training record."""
        generation = Generation.of(self.checkpoint)
        some = [(text, each) for text, own in islice(corpus.train, 1000) for each in own]
        given, said = (sum(len(pair[side]) for pair in some) for side in (0, 1))
        given -= sum(len(split_instruction(text)[0]) for text, _ in some)
        summarises = said < SUMMARY_SHARE * given

        def groups(pair: Pair) -> Iterator[Group]:
            text, targets = pair
            source, most = self.checkpoint.tokenize(text).ids, generation.positions
            cut = len(source) > most
            spelled = map(self.checkpoint.output_tokens, targets)
            opening = [generation.start, *generation.forced]
            outputs = [[*opening, *each, generation.ends[0]] for each in spelled]
            # Half a source still teaches summarising, but would teach a translator to invent.
            usable = bool(text.strip()) and (summarises or not cut)
            source = [*source[: most - 1], source[-1]] if cut else source
            group = [example(source=source, target=o) for o in outputs if usable and len(o) <= most]
            yield Group(group, max(1, len(targets)) - len(group), cut)

        tuned = self._with_settings(
            num_beams=max(generation.decoding.beam, BEAM),
            form=form,
            translates=not summarises,
            **({"no_repeat_ngram_size": 3} if summarises else {"length_penalty": 1.0}),
        )
        return self._train("seq2seq", tuned, corpus, groups)

    def _with_settings(self, **new: Any) -> Checkpoint:
        generation = self.checkpoint.generation | dict.fromkeys(OLD_TASK) | new
        return replace(self.checkpoint, generation=generation)

    def _train(
        self,
        kind: str,
        tuned: Checkpoint,
        corpus: Corpus[T],
        groups: Callable[[T], Iterable[Group]],
    ) -> dict[str, Any]:
        device, budget = default_device(), self.batch_tokens or BATCH_TOKENS
        items, tokens = corpus.measure(groups)
        train, valid, counts = corpus.batches(groups, some_groups(tokens, self.seed), budget)
        model = self._model().to(device)
        rate = self.learning_rate or RATES.get(tuned.config["model_type"], USUAL_RATE)
        task = Task(
            "Fine-tuning", model, partial(_loss, model), train, valid, rate, patience=PATIENCE
        )
        steps = self.budget.to_steps(
            epoch=len(train),
            default=max(EPOCHS * len(train), LEAST_STEPS),
            step_seconds=lambda: step_seconds(task),
        )
        record: dict[str, Any] = {"seed": self.seed}
        record |= counts if tuned.has_encoder else {"texts": items}
        record |= {"steps_in_epoch": len(train), "batch_tokens": budget, "learning_rate": rate}
        record |= fit(task, steps, self.seed)
        config = {
            "kind": kind,
            "pretrained": tuned.name,
            "parameters": model.num_parameters(),
            "training": record,
        }
        save_model(self.folder, config, distinct_arrays(model), tuned.documents())
        return record

    def _model(self) -> Any:
        checkpoint = self.checkpoint
        if self.dropout is not None:
            rates = {name: self.dropout for name in checkpoint.config if name in DROPOUT_SETTINGS}
            checkpoint = replace(checkpoint, config=checkpoint.config | rates)
        model = checkpoint.writing_model()
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Dropout:
                    setattr(parent, name, Dropout(child.p))
        if checkpoint.config["model_type"] == "gpt2":  # centred, as in `Weights.logits`
            head = model.lm_head
            head.forward = lambda states: F.linear(states, head.weight - head.weight.mean(0))
        return model


def _loss(model: Any, batch: Batch) -> Tensor:
    """For each target token. Padding comes last, where a decoder cannot see it."""
    target = tokens_in(batch, "target")
    inputs = {"input_ids": target[:, :-1].clamp(min=0)}
    if "source" in batch:
        source = tokens_in(batch, "source")
        inputs = {
            "input_ids": source.clamp(min=0),
            "attention_mask": source != PADDING,
            "decoder_input_ids": inputs["input_ids"],
        }
    # Not `cross_entropy`, which under autocast first copies the largest tensor of a step to fp32.
    scores = model(**inputs, use_cache=False).logits.log_softmax(-1)
    real = target[:, 1:] != PADDING
    right = scores.gather(-1, target[:, 1:, None].clamp(min=0))[..., 0].float()
    return -(right * real).sum() / real.sum()
