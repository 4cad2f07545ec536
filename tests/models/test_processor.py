import pytest


@pytest.mark.parametrize(
    ("capabilities", "native"),
    [
        ({"avx2": True, "avx512_f": True, "avx512_bw": True, "avx512_bf16": False}, False),
        ({"avx2": True, "avx512_f": True, "avx512_bw": True, "avx512_bf16": True}, True),
        ({"neon": True, "bf16": False}, False),
        ({"neon": True, "bf16": True}, True),
    ],
)
def test_bfloat16_is_used_only_where_the_hardware_has_it(capabilities, native, monkeypatch):
    torch = pytest.importorskip("torch")
    from models.training.processor import has_bfloat16

    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert has_bfloat16() is native
