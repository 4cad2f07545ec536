"""How much training to do."""

from typing import NamedTuple


class Schedule(NamedTuple):
    epochs: int
    batch: int
    rate: float
    dropout: bool = True  # one epoch needs none, and on a processor it is slow
    frozen: int = 0  # a transformer's lowest layers, which cost a third as much if they are left as they are


class Plan(NamedTuple):
    teachers: tuple[str, ...]  # like the last two, names on the Hugging Face hub, or folders
    draw: int  # rows to tune the reader and the teachers on, counting repeats
    sources: int  # rows to widen into lessons, counting repeats
    revision: int  # lessons for the teachers to judge, and for the reader's second round
    teacher_schedule: Schedule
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
        teacher_schedule=Schedule(1, 128, 4e-5),
        reader_schedule=Schedule(2, 512, 2.5e-4),
        gate_schedule=Schedule(10, 1024, 4e-3),
    ),
    "cpu": Plan(
        ("unitary/toxic-bert",),
        draw=100_000,
        sources=600_000,
        revision=130_000,
        teacher_schedule=Schedule(1, 48, 7e-5, dropout=False, frozen=5),
        reader_schedule=Schedule(1, 64, 1.5e-4, dropout=False),
        gate_schedule=Schedule(3, 256, 4e-3, dropout=False),
    ),
}
