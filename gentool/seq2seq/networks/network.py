"""The encoder-decoder, and what it learns by."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gentool.nn.transformer import Embedding
from gentool.seq2seq.networks.decoders import make_decoder
from gentool.seq2seq.networks.encoders import Batch, Memory, SourceEncoder
from gentool.seq2seq.networks.pointer import overlap, runs_of_text
from gentool.seq2seq.networks.readout import Focus, Readout
from gentool.seq2seq.settings import Architecture
from gentool.text.pieces import PAD, START, UNKNOWN

SMOOTHING = 0.1
COVERAGE_WEIGHT = 1.0
LEAST_SHARE = 0.6  # of an even share of each batch, which every expert is given


class Network(nn.Module):
    """Experts share every weight but a vector of their own, added to the decoder's input."""

    def __init__(
        self, architecture: Architecture, tokens: int, encoder: SourceEncoder, readout: Readout
    ) -> None:
        super().__init__()
        self.architecture = architecture
        self.embedding = Embedding(tokens, architecture.width)  # also the output layer
        self.encoder, self.decoder, self.readout = encoder, make_decoder(architecture), readout
        several = architecture.experts > 1
        self.styles = Embedding(architecture.experts, architecture.width) if several else None

    def remember(self, batch: Batch) -> Memory:
        return self.encoder(batch, self.embedding)

    def embed(self, said: Tensor, memory: Memory, owners: Tensor, experts: Tensor) -> Tensor:
        """The decoder's input. A copied word outside the vocabulary brings its encoder state."""
        position = said - self.embedding.num_embeddings
        x = self.embedding(torch.where(position < 0, said, UNKNOWN))
        if self.architecture.copy:
            places = owners * memory.states.shape[1] + position.clamp(min=0)
            copied = nn.functional.embedding(places, memory.states.flatten(0, 1))
            x = x + copied * (position >= 0)[..., None]
        return x + self.styles(experts) if self.styles else x

    def forward(self, batch: Batch, memory: Memory, experts: Tensor, watch: bool = False) -> Focus:
        """Read the batch's targets, each as its expert in `experts`, [batch]."""
        said = pad(batch["target"][:, :-1].long(), (1, 0), value=START)
        owners = torch.arange(len(said), device=said.device)[:, None]
        x = self.embed(said, memory, owners, experts[:, None])
        pointer = self.readout.pointer
        cache = self.decoder.begin(len(said), memory.states, memory.mask)
        states, attention = self.decoder(x, cache, watch and not pointer)
        if not pointer:
            return Focus(states, attention)
        copies = self.architecture.copy and memory.tokens is not None
        runs = runs_of_text(said, memory.tokens) if copies else None  # type: ignore[arg-type]
        scores, attention = pointer.weigh_text(pointer.scores(states, memory, runs), states)
        context = attention.to(states.dtype) @ memory.states
        return self.readout.focus(states, context, attention, scores)

    def loss(self, batch: Batch) -> Tensor:
        """For each target token: label-smoothed, and with any further losses in training."""
        memory, real = self.remember(batch), batch["target"] != PAD
        focus = self(batch, memory, self.assign(batch, memory), self.encoder.watches)
        right, mean = self.readout.target_log_probs(focus, self.embedding.weight, memory, batch)
        losses = -(1 - SMOOTHING) * right - SMOOTHING * mean
        if self.architecture.coverage and focus.attention is not None:
            losses = losses + COVERAGE_WEIGHT * overlap(focus.attention)
        loss = (losses * real).sum() / real.sum()
        return loss + self.encoder.loss(batch, memory, focus) if self.training else loss

    def assign(self, batch: Batch, memory: Memory) -> Tensor:
        """[batch]: the expert that fits each example best.

        In training, each expert also takes the few that suit it most. Otherwise one that starts
        behind would get no examples, and never catch up.
        """
        count, size = self.architecture.experts, len(memory.mask)
        if count == 1:
            return torch.zeros(size, dtype=torch.long, device=memory.mask.device)
        fits = self.fits(batch, memory)
        chosen = fits.argmax(1)
        if self.training:
            behind = fits - fits.amax(1, keepdim=True)
            for expert in range(count):
                taken = behind[:, expert].topk(int(LEAST_SHARE * size / count)).indices
                chosen[taken], behind[taken] = expert, -torch.inf
        return chosen

    def fits(self, batch: Batch, memory: Memory) -> Tensor:
        """[batch, experts]: each target's log-probability. Dropout would make the choice random."""
        training, real, fits = self.training, batch["target"] != PAD, []
        weight = self.embedding.weight
        self.eval()
        # Weights that autocast cached here would have no gradient in the pass that follows.
        with torch.no_grad():
            for expert in range(self.architecture.experts):
                focus = self(batch, memory, torch.full((len(real),), expert, device=real.device))
                right, _ = self.readout.target_log_probs(focus, weight, memory, batch)
                fits.append((right * real).sum(1))
        torch.clear_autocast_cache()
        self.train(training)
        return torch.stack(fits, 1)
