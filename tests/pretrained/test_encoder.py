import pytest
import torch
import transformers

from gentool.pretrained.encoder import Encoder, FrozenEncoder, Tokenizer
from gentool.pretrained.hub import open_checkpoint

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
CPU = torch.device("cpu")
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture(scope="module")
def their_tokenizer():
    return transformers.AutoTokenizer.from_pretrained(MINILM)


def test_rows_are_those_of_transformers(their_tokenizer):
    tokenizer = Tokenizer(open_checkpoint(MINILM))
    texts = ["Who is it?", "It is Zoë's 😀."]
    question, context = tokenizer(texts)
    row, theirs = tokenizer.row(question.ids, context.ids), their_tokenizer(*texts)
    assert (row.ids, row.types) == (theirs["input_ids"], theirs["token_type_ids"])
    assert row.start == theirs.sequence_ids().index(1)
    assert tokenizer.row(context.ids).ids == their_tokenizer(texts[1])["input_ids"]
    assert [texts[1][slice(*span)] for span in context.spans][2:6] == ["Zoë", "'", "s", "😀"]
    assert their_tokenizer.sep_token_id not in tokenizer(["a [SEP] b"])[0].ids


# Electra stands for the models that only transformers can run.
@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "distilbert", "electra"])
def test_logits_and_gradients_are_those_of_transformers(family, their_tokenizer, tmp_path):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, initializer_range=0.3, **SIZES)
    theirs = transformers.AutoModelForQuestionAnswering.from_config(config).eval()
    theirs.save_pretrained(tmp_path)
    their_tokenizer.save_pretrained(tmp_path)
    checkpoint = open_checkpoint(tmp_path)
    tokenizer = Tokenizer(checkpoint)
    rows = [tokenizer.row([5, 6], range(10, 10 + length)) for length in (1, 9)]
    trainable = Encoder(checkpoint, spans=True)
    frozen = FrozenEncoder(checkpoint, CPU, torch.float32, spans=True)

    for place, (ids, types, _) in enumerate(rows):
        inputs = {} if family == "distilbert" else {"token_type_ids": torch.tensor([types])}
        expected = torch.stack(theirs(torch.tensor([ids]), **inputs)[:2], 2)[0]
        logits = trainable(rows)[place, : len(ids)]
        for found in (logits, frozen(rows)[place, : len(ids)]):
            torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
        (expected.square().sum() + logits.square().sum()).backward()
    for ours, reference in zip(trainable.parameters(), theirs.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, reference.grad, atol=2e-3, rtol=1e-3)
