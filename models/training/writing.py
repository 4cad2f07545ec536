"""Writes a bundle, with its model card."""

import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

from models.bundle import CARD, MANIFEST, RECIPE, Bundle, Manifest
from models.errors import ModelError


def check_folder(out: Path) -> None:
    """Called before training, so that a folder that cannot take the bundle wastes no time."""
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        try:
            Bundle(out)
        except ModelError as error:
            raise ModelError(f"{out} holds something other than a bundle; give --out a new or empty folder.") from error
    existing = next(folder for folder in (out, *out.parents) if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise ModelError(f"{existing} is not a folder that you can write to; give --out another place.")


def write_bundle(out: Path, manifest: Manifest, files: Mapping[str, bytes]) -> Manifest:
    """Return the manifest as written, with its name and checksums."""
    check_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    checksums = {name: sha256(content).hexdigest() for name, content in files.items()}
    manifest = msgspec.structs.replace(manifest, name="", files=checksums)
    digest = sha256(msgspec.json.encode(manifest)).hexdigest()
    manifest = msgspec.structs.replace(manifest, name=f"{manifest.language}-{digest[:6]}")
    listing = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    contents = {**files, CARD: _card(manifest).encode(), MANIFEST: listing}
    # A full disk must not cost the bundle that was here before.
    for name, content in contents.items():
        (out / f"{name}.new").write_bytes(content)
    for name in contents:
        (out / f"{name}.new").replace(out / name)
    return manifest


def _card(manifest: Manifest) -> str:
    thresholds = " and ".join(f"{value} in {mode} mode" for mode, value in manifest.thresholds.items())
    metrics = "\n".join(f"| {name} | {value:.3f} |" for name, value in manifest.metrics.items())
    corpora = "\n".join(f"| {c.name} | {c.credit} | {c.licence} | {c.rows:,} |" for c in manifest.corpora)
    terms = f"\n\n**The model is {manifest.terms}.**" if manifest.terms else ""
    start = manifest.start and f", going on from the networks of {manifest.start}"
    held = "The bundle holds weights and counts of common words and word pairs, and no post from these corpora."
    if RECIPE in manifest.files:
        held = f"`{RECIPE}` is a pickle, which runs code when it is loaded. It holds phrases from the first corpus."
    return f"""\
# Model card: {manifest.name}

Written by `upstander train {manifest.recipe}`, with seed {manifest.seed}{start}.
Language: `{manifest.language}`.{terms}

## Use

The model ranks posts for a human moderator. It flags a post that insults, threatens, degrades or sexually harasses
a person or a group. Do not punish anyone on its verdict alone.

A post is flagged from a score of {thresholds}. The score estimates the chance of an attack among posts like the
training data. Where attacks are rarer than there, it overstates that chance.

## Limits

- It reads one post at a time, so it misses sarcasm and mistakes banter between friends for abuse.
- It can flag a post that quotes abuse, or that uses a reclaimed slur.
- It inherits its annotators' biases, such as against African-American English.
- Its scores for other languages are unreliable.
- A category describes the attack, never the person attacked.

## Results

| measure | value |
|---|---|
{metrics}

## Data

{held}

| corpus | credit | licence | rows |
|---|---|---|---|
{corpora}
"""
