"""What this machine's processor can do for torch."""

import torch


def has_bfloat16() -> bool:
    """In hardware. Torch also offers it on any processor with AVX-512, where it is emulated at a third of the speed."""
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "bf16")))
