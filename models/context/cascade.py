"""The gate reads every window of every post, and hands the windows that it cannot settle to the reader."""

from collections.abc import Mapping

import numpy as np

from models.bundle import Bundle
from models.compiled import Array
from models.context.networks import GATE, PIECES, READER, Network
from models.context.pieces import WINDOW, Cut, Vocabulary, Windows, passages, windows
from models.fast.heads import BULLYING, EMOTION, URGENT, Reading
from models.fast.stack import meta_inputs
from models.meta import Opinions, logistic
from models.text.folder import Folder

FILES = (PIECES, GATE, READER)
SETTLED, ESCALATED = "settled", "escalated"  # the two meta-models
_GATE_AT_ONCE = 16
_WORST_READ = 2  # windows of one post, and one more from elsewhere in it, so that a long post's cost is the gate's
_DILUTING, _DILUTION = 40, 1.0  # from this many pieces, harmless text can take about this much off an attack's logit


class Cascade:
    """A window is escalated when the gate's logit lies in `band`."""

    def __init__(self, folder: Folder, files: Mapping[str, bytes], band: tuple[float, float]) -> None:
        self.folder, self.band = folder, band
        self.vocabulary = Vocabulary.load(files[PIECES])
        self._stops = np.concatenate([self.vocabulary[mark] for mark in ".!?"])
        self._gate, self._reader = Network(files[GATE], _GATE_AT_ONCE), Network(files[READER], 1)

    def read(self, fast: Reading) -> tuple[Reading, Opinions]:
        """The reading is the fast heads', with the context models' logits, windows and blame in place of theirs."""
        cut = self.vocabulary.cut(self.folder.spell(fast.tokens))
        spans, logits, evidence = self._ask_gate(cut)
        firsts = _firsts(spans)

        gate = logits[:, BULLYING].copy()
        order = np.lexsort((-gate, spans.owners))  # post by post, worst window first
        worst_gate = gate[order[firsts]]
        escalated = (worst_gate >= self.band[0]) & (worst_gate < self.band[1])
        chosen = suspects(spans, evidence, order, firsts)
        doubted = chosen[escalated[spans.owners[chosen]] & (gate[chosen] >= self.band[0])]
        logits[doubted], evidence[doubted] = self._reader.read(cut, spans.pick(doubted))

        # In an escalated post, only a window that the reader has read can be the worst.
        attack = np.where(escalated[spans.owners], -np.inf, gate)
        attack[doubted] = logits[doubted, BULLYING]
        worst = np.lexsort((-attack, spans.owners))[firsts]
        counts = np.diff(firsts, append=len(gate))
        whole, worst_logits = logits[firsts], logits[worst]
        for post in np.flatnonzero(counts > 1):
            own = logits[firsts[post] : firsts[post] + counts[post]]
            whole[post, EMOTION], worst_logits[post, URGENT] = own[:, EMOTION].mean(axis=0), own[:, URGENT].max()

        token_spans, blame = _blame(cut, spans.pick(worst), evidence[worst], len(fast.blame))
        reading = fast._replace(whole=whole.T, worst=worst_logits.T, windows=token_spans, blame=blame)
        # A post's length is no input: padding would then hide an attack.
        inputs = meta_inputs(reading) | {
            "bullying": fast.worst[BULLYING],
            "context": worst_gate,
            "transformer": np.where(escalated, worst_logits[:, BULLYING], np.nan),
        }
        return reading, Opinions(inputs, {SETTLED: ~escalated, ESCALATED: escalated})

    def _ask_gate(self, cut: Cut) -> tuple[Windows, Array, Array]:
        """Every window, and in a long post that looks bad, the passages around its worst piece."""
        spans = windows(cut)
        logits, evidence = self._gate.read(cut, spans)
        worst = np.lexsort((-logits[:, BULLYING], spans.owners))[_firsts(spans)]
        worst = worst[(np.diff(cut.texts) > _DILUTING) & (logits[worst, BULLYING] >= self.band[0] - _DILUTION)]
        if not len(worst):
            return spans, logits, evidence
        closer = passages(cut, self._stops, spans.owners[worst], _worst_pieces(spans.pick(worst), evidence[worst]))
        both = zip((*spans, logits, evidence), (*closer, *self._gate.read(cut, closer)), strict=True)
        order = np.argsort(np.append(spans.owners, closer.owners), kind="stable")
        *columns, logits, evidence = (np.concatenate(pair)[order] for pair in both)
        return Windows(*columns), logits, evidence


def _firsts(spans: Windows) -> Array:
    """Each post's first window."""
    return np.flatnonzero(np.diff(spans.owners, prepend=-1))


def _worst_pieces(spans: Windows, evidence: Array) -> Array:
    return spans.starts + np.where(np.arange(WINDOW) < spans.lengths[:, None], evidence, -np.inf).argmax(axis=1)


def suspects(spans: Windows, evidence: Array, order: Array, firsts: Array) -> Array:
    """Each post's worst windows, and the worst that lacks its worst piece: one false alarm must not hide an attack."""
    worst, ranked = order[firsts], spans.pick(order)
    piece = _worst_pieces(spans.pick(worst), evidence[worst])[ranked.owners]
    elsewhere = np.flatnonzero((piece < ranked.starts) | (piece >= ranked.starts + ranked.lengths))
    chosen = np.arange(len(order)) - firsts[ranked.owners] < _WORST_READ
    chosen[elsewhere[_firsts(ranked.pick(elsewhere))]] = True
    return order[chosen]


def load_cascade(bundle: Bundle, folder: Folder) -> Cascade:
    assert bundle.manifest.band
    return Cascade(folder, {name: bundle.read(name) for name in FILES}, bundle.manifest.band)


def _blame(cut: Cut, spans: Windows, evidence: Array, tokens: int) -> tuple[Array, Array]:
    """The windows as ranges of tokens, and each token's chance of being evidence: that of its worst piece."""
    inside = np.arange(WINDOW) < spans.lengths[:, None]
    # A piece that is more likely innocent gets no blame, unless it is the window's worst.
    evidence = np.where(inside, evidence, -np.inf)
    blamed = inside & (evidence >= evidence.max(axis=1, keepdims=True).clip(max=0))
    blame = np.zeros(tokens, np.float32)
    pieces = (spans.starts[:, None] + np.arange(WINDOW))[blamed]
    np.maximum.at(blame, cut.tokens[pieces], logistic(evidence[blamed]).astype(np.float32))
    ranges, filled = np.zeros((len(inside), 2), np.int64), spans.lengths > 0
    ranges[filled, 0] = cut.tokens[spans.starts[filled]]
    ranges[filled, 1] = cut.tokens[(spans.starts + spans.lengths - 1)[filled]] + 1
    return ranges, blame
