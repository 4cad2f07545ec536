"""A trained model on disk: a folder with a manifest, the files that it lists, and a model card."""

from hashlib import sha256
from pathlib import Path
from typing import Annotated

import msgspec

from models.errors import ModelError
from models.meta import MetaModel

FORMAT = 1
SHIPPED = Path(__file__).parent / "bundles" / "en"
MANIFEST, CARD = "manifest.json", "README.md"
RECIPE = "recipe.joblib"  # only in a bundle that a user has trained by one of the papers' recipes

FileName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*$")]
Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Source(msgspec.Struct, frozen=True):
    name: str
    credit: str
    licence: str
    rows: int


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str = ""  # the language and a hash of all the rest, set when the bundle is written
    recipe: str
    language: str
    seed: int
    start: str = ""  # the bundle whose networks this one went on from
    thresholds: dict[str, Probability]  # by mode
    band: tuple[float, float] | None = None  # the logits that escalate a post; None without context models
    metas: dict[str, MetaModel]
    metrics: dict[str, float]  # by a phrase that says what was measured, and on what
    corpora: list[Source]
    terms: str = ""  # a limit on its use, worded to follow "The model is"
    files: dict[FileName, str] = {}  # the SHA-256 of each, set when the bundle is written


class _Versioned(msgspec.Struct):
    format: int


class Bundle:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or SHIPPED
        if not (self.folder / MANIFEST).is_file():
            raise ModelError(
                f"There is no model bundle at {self.folder}; give a folder that `upstander train` wrote, "
                f"which holds {MANIFEST}."
            )
        written = (self.folder / MANIFEST).read_bytes()
        try:
            if (version := msgspec.json.decode(written, type=_Versioned).format) != FORMAT:
                raise ModelError(
                    f"The bundle at {self.folder} has format {version} and this Upstander reads format {FORMAT}; "
                    "upgrade Upstander, or train the bundle again."
                )
            self.manifest = msgspec.json.decode(written, type=Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged(f"{MANIFEST}: {error}") from error

    def read(self, name: str) -> bytes:
        if name not in self.manifest.files or not (self.folder / name).is_file():
            raise self.damaged(f"{name} is missing")
        content = (self.folder / name).read_bytes()
        if sha256(content).hexdigest() != self.manifest.files[name]:
            raise self.damaged(f"{name} does not match its checksum")
        return content

    def damaged(self, cause: str) -> ModelError:
        return ModelError(f"The bundle at {self.folder} is damaged ({cause}); copy it again, or train it again.")
