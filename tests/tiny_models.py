"""Tiny random models of each family, saved as the hub would hold them."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

PAD, END, START = 0, 1, 2
WORDS = ["<pad>", "</s>", "<s>", "<unk>", "translate", "summarize", *":|.Aabcdefghijkl"]
IDS = {"vocab_size": len(WORDS), "pad_token_id": PAD, "eos_token_id": END, "bos_token_id": START}
T5 = {"d_model": 32, "d_kv": 4, "d_ff": 48, "num_layers": 2, "num_heads": 4}
T5 |= {"n_positions": 200, "relative_attention_max_distance": 20, "decoder_start_token_id": PAD}
BART = {"d_model": 32, "max_position_embeddings": 64, "decoder_start_token_id": END} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in {"layers": 2, "attention_heads": 4, "ffn_dim": 48}.items()
}
BART |= {"forced_eos_token_id": None}
LLAMA = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2}
MODELS = {
    "t5": ("t5", T5),
    "flan": ("t5", T5 | {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}),
    "bart": ("bart", BART | {"scale_embedding": True}),
    "gpt2": ("gpt2", {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 64}),
    "marian": ("marian", BART | {"decoder_start_token_id": PAD}),
    "llama": ("llama", LLAMA | {"num_attention_heads": 4, "num_key_value_heads": 2}),
}


def save_tiny(name, folder):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(MODELS[name][0], **IDS, **MODELS[name][1])
    auto = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
    model = getattr(transformers, auto).from_config(config).eval()
    for weight in model.parameters():
        if weight.requires_grad:  # a new model's biases and norms would hide a mistake
            weight.data += 0.2 * torch.randn_like(weight)
    model.generation_config.suppress_tokens = [PAD, START, 3]
    if name == "bart":
        model.generation_config.update(forced_bos_token_id=START, suppress_tokens=[PAD, 3])
    tokenizer = Tokenizer(models.WordLevel({w: n for n, w in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.add_special_tokens(WORDS[:3])
    if config.is_encoder_decoder:
        tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", END)])
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return model
