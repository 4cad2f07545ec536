"""How much training to do. With no large teachers, the reader alone labels the lessons."""

from typing import NamedTuple


class Schedule(NamedTuple):
    epochs: int
    batch: int
    rate: float
    dropout: bool = True  # one epoch needs none, and on a processor it is slow


class Plan(NamedTuple):
    teachers: tuple[str, ...]  # like the last two, names on the Hugging Face hub, or folders
    draw: int  # rows to tune the reader and the teachers on, counting repeats
    sources: int  # rows to widen into lessons, counting repeats
    revision: int  # lessons for the reader's second round
    reader_schedule: Schedule
    gate_schedule: Schedule
    reader: str = "sentence-transformers/all-MiniLM-L6-v2"
    detoxify: str = "unitary/toxic-bert"

    def sized(self, draw: int) -> "Plan":
        """The same plan, with every count in proportion."""
        sources, revision = (count * draw // self.draw for count in (self.sources, self.revision))
        return self._replace(draw=draw, sources=sources, revision=revision)


PLANS = {
    "gpu": Plan(
        ("unitary/toxic-bert", "FacebookAI/roberta-base"),
        draw=700_000,
        sources=3_000_000,
        revision=1_000_000,
        reader_schedule=Schedule(2, 512, 2.5e-4),
        gate_schedule=Schedule(10, 1024, 4e-3),
    ),
    "cpu": Plan(
        (),
        draw=400_000,
        sources=600_000,
        revision=100_000,
        reader_schedule=Schedule(1, 64, 1.5e-4, dropout=False),
        gate_schedule=Schedule(3, 256, 4e-3, dropout=False),
    ),
}
