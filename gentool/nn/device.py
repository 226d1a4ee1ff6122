"""Where a model runs, and in which precision. `gentool.nn.hardware` holds the user's choice."""

import os

import torch

from gentool.nn.hardware import chosen
from gentool.records import GentoolError, counted

KEPT_KERNELS = 32


def default_device() -> torch.device:
    """The chosen device. By default a GPU if one is visible: under torchrun, this rank's own."""
    if chosen.device == "cpu" or (chosen.device == "auto" and not torch.cuda.is_available()):
        # oneDNN would keep a kernel for each of 1,024 shapes, in a gigabyte, and few come again.
        for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(cache, str(KEPT_KERNELS))
        return torch.device("cpu")
    index = int(chosen.device.partition(":")[2] or os.environ.get("LOCAL_RANK", "0"))
    if index >= (visible := torch.cuda.device_count()):
        raise GentoolError(
            f"there is no cuda:{index}, as torch {torch.__version__} sees "
            f"{counted(visible, 'GPU')}; check CUDA_VISIBLE_DEVICES, or give --device cpu"
        )
    torch.cuda.set_device(index)
    # cuDNN plans attention anew for each shape, and nearly every batch of text has its own.
    torch.backends.cuda.enable_cudnn_sdp(False)
    if chosen.precision == "fp32":
        torch.backends.cudnn.allow_tf32 = False
    return torch.device("cuda", index)


def has_fast_bf16(device: torch.device) -> bool:
    """Whether to use bf16. Unless chosen, only where native: emulated, it is many times slower."""
    if chosen.precision != "auto":
        return chosen.precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device) -> torch.autocast:
    """A context that runs matrix products in bf16 where the hardware gains from it."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device))


def inference_dtype(device: torch.device) -> torch.dtype:
    """What to cast weights to once, where autocast would cast them at every call."""
    return torch.bfloat16 if has_fast_bf16(device) else torch.float32
