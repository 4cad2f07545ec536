"""How much training to do. With no teachers the reader learns from the labels, and itself teaches the others."""

from typing import NamedTuple


class Schedule(NamedTuple):
    epochs: int
    batch: int
    rate: float
    dropout: bool = True  # one epoch needs none, and on a processor it is slow


class Plan(NamedTuple):
    teachers: tuple[str, ...]  # like the last two, names on the Hugging Face hub, or folders
    draws: tuple[int, ...]  # with no teachers: how many rows to draw for each round of tuning the reader
    reader_schedule: Schedule
    gate_schedule: Schedule
    reader: str = "sentence-transformers/all-MiniLM-L6-v2"
    detoxify: str = "unitary/toxic-bert"


PLANS = {
    "gpu": Plan(
        ("unitary/toxic-bert", "FacebookAI/roberta-base"), (), Schedule(4, 512, 2.5e-4), Schedule(10, 1024, 4e-3)
    ),
    "cpu": Plan((), (190_000, 130_000), Schedule(1, 48, 1.5e-4, dropout=False), Schedule(4, 256, 4e-3)),
}
