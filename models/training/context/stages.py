"""The stages that need torch. Each leaves its result in a work folder, and is skipped if that is already there."""

import logging
from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from models.bundle import Bundle
from models.compiled import Array
from models.context.networks import GATE, PIECES, READER
from models.context.pieces import Vocabulary
from models.corpora.row import Row
from models.fast.heads import BULLYING
from models.text.folder import Folder
from models.training.context import students, teachers
from models.training.context.export import export
from models.training.context.fitting import Block, Transformer, fit
from models.training.context.labelling import predict
from models.training.context.lessons import copies
from models.training.context.plan import Plan
from models.training.context.restoring import restore
from models.training.context.targets import Targets

log = logging.getLogger(__name__)

_LOGIT_STEP = 0.1  # logits are stored in a byte each
_DETOXIFY, _LESSONS, _JUDGED = "detoxify.npz", "lessons-{}.npz", "judged.npz"
# Eight-bit products take their scale from the whole batch, and the gate reads posts in batches.
_QUANTISED = {GATE: ["Gather"], READER: ["Gather", "MatMul"]}
_TEACHER, _TUNED = "teacher-{}.pt", "reader-{}.pt"
# Buried copies for each post. They are long, and teach most when a model gave the label that they must keep.
_BURIED_AT_FIRST, _BURIED = 0.05, 0.35


class Stages:
    def __init__(self, plan: Plan, folder: Folder, work: Path, seed: int, start: Bundle | None) -> None:
        self.plan, self.folder, self.work, self.seed, self.start = plan, folder, work, seed, start
        self._rounds = 0

    def second_opinion(self, rows: Sequence[Row]) -> Array:
        """Each row's chance of being an attack, by Detoxify."""
        places = {text: number for number, text in enumerate(dict.fromkeys(row.text for row in rows))}

        def ask() -> Array:
            log.info("Asking Detoxify about %s posts", f"{len(places):,}")
            return teachers.detoxify_logits(self.plan.detoxify, self.folder.fold(list(places)))

        logits = self._logits(_DETOXIFY, ask)[[places[row.text] for row in rows]]
        return teachers.second_opinion(self.plan.detoxify, rows, logits)

    def train_teachers(self, rows: Sequence[Row], targets: Targets) -> None:
        for number, (name, schedule, _) in enumerate(self.plan.teachers):
            if not (saved := self.work / _TEACHER.format(number)).exists():
                log.info("Tuning the teacher %s on %s posts", name, f"{len(rows):,}")
                texts = self.folder.fold([row.text for row in rows])
                _save(teachers.tuned(name, texts, targets, schedule, self.seed), saved)

    def teachers_logits(self, lessons: Sequence[Row]) -> Array:
        """A matrix for each teacher."""

        def ask() -> Array:
            log.info("Labelling %s posts with the teachers", f"{len(lessons):,}")
            texts = self.folder.fold([row.text for row in lessons])
            return np.array([
                teachers.tuned_logits(teacher.name, _load(self.work / _TEACHER.format(number)), texts)
                for number, teacher in enumerate(self.plan.teachers)
            ])  # fmt: skip

        return self._logits(_JUDGED, ask)

    def readers_logits(self, lessons: Sequence[Row]) -> Array:
        def ask() -> Array:
            log.info("Labelling %s posts with the reader", f"{len(lessons):,}")
            reader, vocabulary = self._reader(lessons)
            cut = vocabulary.cut(self.folder.fold([row.text for row in lessons]))
            return predict(reader, students.student_blocks(cut, lessons, self.folder))

        return self._logits(_LESSONS.format(self._rounds), ask)

    def gates_logits(self, lessons: Sequence[Row]) -> Array:
        """Those of the bundle that training goes on from."""
        reader, vocabulary = self._reader(lessons)
        cut = vocabulary.cut(self.folder.fold([row.text for row in lessons]))
        return predict(self._gate(reader), students.student_blocks(cut, lessons, self.folder))

    def train_reader(self, rows: Sequence[Row], targets: Targets) -> None:
        """Each call is a round, which goes on from the one before."""
        done, seed = self._rounds, self.seed + self._rounds
        if not (saved := self.work / _TUNED.format(done + 1)).exists():
            torch.manual_seed(seed)
            reader, vocabulary = self._reader(rows)
            schedule = self.plan.reader_schedules[done]
            log.info("Tuning the reader on %s posts", f"{len(rows):,}")
            buried = _BURIED if done + 1 == len(self.plan.reader_schedules) else _BURIED_AT_FIRST
            fit(reader, *self._blocks(rows, targets, vocabulary, buried), schedule, seed)
            export(reader, self.work / READER, _QUANTISED[READER])
            _save(reader, saved)
        self._rounds += 1

    def train_gate(self, lessons: Sequence[Row], targets: Targets) -> None:
        if (self.work / GATE).exists():
            return
        torch.manual_seed(self.seed)
        reader, vocabulary = self._reader(lessons)
        gate = self._gate(reader)
        log.info("Distilling into the gate, on %s posts", f"{len(lessons):,}")
        fit(gate, *self._blocks(lessons, targets, vocabulary, _BURIED), self.plan.gate_schedule, self.seed)
        export(gate, self.work / GATE, _QUANTISED[GATE])

    def halfway(self) -> dict[str, bytes]:
        """Each network's weights, averaged with the start's. That keeps most of what it learned, and what it forgot."""
        assert self.start
        reader, _ = self._reader([])
        files = {}
        for name, network in ((GATE, students.Gate(reader)), (READER, reader)):
            restore(before := deepcopy(network), self.start.read(name))
            restore(network, (self.work / name).read_bytes())
            for weight, old in zip(network.parameters(), before.parameters(), strict=True):
                weight.data.lerp_(old.data, 0.5)
            export(network.eval(), path := self.work / f"halfway-{name}", _QUANTISED[name])
            files[name] = path.read_bytes()
        return files

    def _logits(self, name: str, ask: Callable[[], Array]) -> Array:
        if not (saved := self.work / name).exists():
            unfinished = saved.with_stem("unfinished")
            np.savez_compressed(unfinished, logits=(ask() / _LOGIT_STEP).round().clip(-127, 127).astype(np.int8))
            unfinished.replace(saved)
        return np.load(saved)["logits"] * np.float32(_LOGIT_STEP)

    def _reader(self, rows: Sequence[Row]) -> tuple[Transformer, Vocabulary]:
        """As the last round left it. Before any, it is a bundle's, or a pretrained model with pieces for `rows`."""
        if self._rounds:
            return _load(self.work / _TUNED.format(self._rounds)), Vocabulary.load((self.work / PIECES).read_bytes())
        if self.start:
            vocabulary = Vocabulary.load(self.start.read(PIECES))
            restore(reader := students.blank_reader(self.plan.reader, vocabulary), self.start.read(READER))
        else:
            folded = self.folder.fold([row.text for row in rows])
            reader, vocabulary = students.pretrained_reader(self.plan.reader, folded)
        (self.work / PIECES).write_bytes("\n".join(vocabulary.pieces).encode())
        return reader, vocabulary

    def _gate(self, reader: Transformer) -> students.Gate:
        gate = students.Gate(reader)
        if self.start:
            restore(gate, self.start.read(GATE))
        return gate

    def _blocks(
        self, rows: Sequence[Row], targets: Targets, vocabulary: Vocabulary, buried: float
    ) -> tuple[list[Block], Targets]:
        texts = [row.text for row in rows]
        made, sources = copies(texts, targets.chances[:, BULLYING], buried, self.seed)
        blocks = students.student_blocks(vocabulary.cut(self.folder.fold(texts + made)), rows, self.folder)
        return blocks, targets.pick(np.array([*range(len(rows)), *sources]))


def _save(network: Transformer, path: Path) -> None:
    torch.save(network, unfinished := path.with_stem("unfinished"))
    unfinished.replace(path)


def _load(path: Path) -> Transformer:
    return torch.load(path, map_location="cpu", weights_only=False)
