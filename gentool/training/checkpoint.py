"""Nested state as the bytes of one safetensors file, so that resuming unpickles nothing."""

import json
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from gentool.records import GentoolError

OUTLINE = "outline"  # the state as JSON, with a name in place of each tensor


def pack(state: Any) -> bytes:
    tensors: dict[str, Tensor] = {}
    names: dict[object, str] = {}

    def name(tensor: Tensor) -> dict[str, str]:
        view = tensor.device, tensor.data_ptr(), tensor.dtype, tensor.shape, tensor.stride()
        if view not in names:  # tied weights are kept once
            names[view] = str(len(names))
            tensors[names[view]] = tensor.detach().to("cpu", copy=True).contiguous()
        return {"$tensor": names[view]}

    outline = bytearray(json.dumps(state, default=name).encode())
    return safetensors.torch.save(tensors | {OUTLINE: torch.frombuffer(outline, dtype=torch.uint8)})


def unpack(content: bytes) -> Any:
    """The state, on the CPU. Its tuples have become lists."""
    try:
        tensors = safetensors.torch.load(content)
    except SafetensorError as error:
        raise GentoolError("a checkpoint is damaged; give --restart to begin again") from error

    def restore(part: dict[str, Any]) -> Any:
        return tensors[part["$tensor"]].clone() if "$tensor" in part else part

    return json.loads(tensors[OUTLINE].numpy().tobytes(), object_hook=restore)


def random_state(device: torch.device) -> dict[str, Tensor]:
    state = {"cpu": torch.get_rng_state()}
    return state | ({"cuda": torch.cuda.get_rng_state(device)} if device.type == "cuda" else {})


def set_random_state(state: dict[str, Tensor], device: torch.device) -> None:
    """A run may resume on another kind of device than it began on."""
    torch.set_rng_state(state["cpu"])
    if device.type == "cuda" and "cuda" in state:
        torch.cuda.set_rng_state(state["cuda"], device)
