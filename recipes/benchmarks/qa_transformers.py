"""The default reader in plain transformers: fp32, one question at a time, records in and out.

It decodes as transformers' own question-answering example does.
"""

import json
import sys

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

NAME = "deepset/tinyroberta-squad2"
LONGEST = 30


class Peer:
    def __init__(self, name=NAME):
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForQuestionAnswering.from_pretrained(name, dtype=torch.float32)

    @torch.inference_mode()
    def __call__(self, question, context, always_answer=False):
        inputs = self.tokenizer(
            question.strip(),
            context,
            truncation="only_second",
            max_length=384,
            stride=128,
            return_overflowing_tokens=True,
            padding=True,
            return_tensors="pt",
        )
        output = self.model(**{key: inputs[key] for key in self.tokenizer.model_input_names})
        best = []
        for window, starts, ends in zip(inputs.encodings, *output[:2], strict=True):
            inside = torch.tensor([sequence == 1 for sequence in window.sequence_ids])
            allowed = (inside[:, None] & inside).triu().tril(LONGEST - 1)
            scores = (starts[:, None] + ends).masked_fill(~allowed, -torch.inf)
            first, last = divmod(scores.argmax().item(), len(starts))
            best.append((scores.max(), context[window.offsets[first][0] : window.offsets[last][1]]))
        score, text = max(best)
        null = (output.start_logits[:, 0] + output.end_logits[:, 0]).min()
        return text if always_answer or score > null else ""


if __name__ == "__main__":
    peer = Peer()
    for record in map(json.loads, sys.stdin):
        answer = peer(record["question"], record["context"], "--always-answer" in sys.argv)
        print(json.dumps(record | {"output": answer}))
