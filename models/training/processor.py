"""What this machine's processor can do for torch."""

import torch


def has_bfloat16() -> bool:
    """In hardware. Torch emulates it on older processors with AVX-512, at a third of the speed of plain floats."""
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "bf16")))
