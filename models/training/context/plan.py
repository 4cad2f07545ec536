"""How much training to do."""

from typing import NamedTuple

DETOXIFY = "unitary/toxic-bert"


class Schedule(NamedTuple):
    epochs: int
    batch: int
    rate: float
    dropout: bool = True  # one epoch needs none, and on a processor it is slow
    frozen: int = 0  # a transformer's lowest layers, which cost a third as much if they are left as they are


class Teacher(NamedTuple):
    name: str  # on the Hugging Face hub, or a folder
    schedule: Schedule
    say: float = 1.0  # in whether a lesson is an attack; the reader has 1


class Plan(NamedTuple):
    teachers: tuple[Teacher, ...]  # the first also teaches emotion, category, severity and urgency
    draw: int  # rows to tune the reader and the teachers on, counting repeats
    sources: int  # rows to widen into lessons, counting repeats
    variations: float  # for each of those
    revision: int  # lessons for the teachers to judge, and for the reader's second round, at most
    reader_schedules: tuple[Schedule, ...]  # one for each round
    gate_schedule: Schedule
    reader: str = "sentence-transformers/all-MiniLM-L6-v2"
    detoxify: str = DETOXIFY
    drill_only: bool = False  # learn only what the starting bundle gets wrong, and keep its other opinions

    def sized(self, draw: int) -> Plan:
        """The same plan, with every count in proportion."""
        sources, revision = (count * draw // self.draw for count in (self.sources, self.revision))
        return self._replace(draw=draw, sources=sources, revision=revision)


PLANS = {
    "gpu": Plan(
        (
            Teacher("FacebookAI/roberta-large", Schedule(1, 192, 2e-5), say=5),
            Teacher(DETOXIFY, Schedule(1, 256, 6e-5), say=2),
        ),
        draw=650_000,
        sources=6_000_000,
        variations=6,
        revision=100_000_000,
        reader_schedules=(Schedule(2, 512, 2e-4), Schedule(2, 1024, 3e-4, dropout=False)),
        gate_schedule=Schedule(8, 1024, 4e-3),
    ),
    "cpu": Plan(
        (Teacher(DETOXIFY, Schedule(1, 48, 7e-5, dropout=False, frozen=5)),),
        draw=100_000,
        sources=600_000,
        variations=0.9,
        revision=130_000,
        reader_schedules=(Schedule(1, 64, 1.5e-4, dropout=False), Schedule(1, 64, 7.5e-5, dropout=False)),
        gate_schedule=Schedule(3, 256, 4e-3, dropout=False),
    ),
    "polish": Plan(
        (),
        draw=110_000,
        sources=210_000,
        variations=0.35,
        revision=42_000,
        reader_schedules=(
            Schedule(1, 64, 1e-4, dropout=False, frozen=2),
            Schedule(1, 64, 5e-5, dropout=False, frozen=2),
        ),
        gate_schedule=Schedule(2, 256, 1e-3, dropout=False),
    ),
}
PLANS["cases"] = PLANS["polish"]._replace(
    draw=24_000,
    sources=70_000,
    revision=17_000,
    reader_schedules=PLANS["polish"].reader_schedules[1:],
    drill_only=True,
)
