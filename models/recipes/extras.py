"""The optional packages, and what to say when one is missing."""

from importlib.util import find_spec

from models.errors import ModelError

EXTRA_OF = {
    "torch": "train",
    "onnx": "train",
    "transformers": "train",
    "xgboost": "trees",
    "Sastrawi": "indonesian",
}


def require(purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        extras = ",".join(sorted({EXTRA_OF[module] for module in missing}))
        raise ModelError(f"{purpose} needs {' and '.join(missing)}; run pip install 'upstander[{extras}]'.")
