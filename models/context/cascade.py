"""The gate reads every window of every post, and hands what it cannot settle to the reader.

A sentence is judged both alone and in its window. Alone, it can lose what excuses it or makes it an attack. A window
can water an attack down, or make one out of two harmless sentences.
"""

from collections.abc import Mapping

import numpy as np

from models.bundle import Bundle
from models.compiled import Array
from models.context.networks import GATE, PIECES, READER, Network
from models.context.pieces import WINDOW, Cut, Vocabulary, Windows, sentences, windows
from models.fast.heads import BULLYING, PUBLIC, URGENT, Reading
from models.fast.stack import meta_inputs, public_insult
from models.meta import Opinions, logistic
from models.text.folder import Folder
from models.text.sentences import sentence_starts
from models.text.tokens import Tokens

FILES = (PIECES, GATE, READER)
SETTLED, ESCALATED = "settled", "escalated"  # the two meta-models
LENGTH, _MOST_WINDOWS = "length", 5  # an input to them, and where it stops growing, so that padding gains little
_GATE_AT_ONCE = 16
_DILUTION = 1.0  # harmless text can take about this much off an attack's logit
_THREAT, THREAT_LEEWAY = -2.0, 3.0  # logits: of being urgent, and of an attack
PUBLIC_LEEWAY = 1.5  # about what the meta-models take off an insult to a public figure
_GUILTY = 0.7  # a piece's logit of evidence, for two chances in three
_MOST_OF = 0.6  # a sentence that is this much of its window is not worth a reading of its own
_MOST_DOUBT = 0.5  # that a sentence can take off its window's logit, since an attack may need several sentences


class Cascade:
    """A post is escalated when its suspicion reaches `band`, unless that and the gate's logit both lie above it."""

    def __init__(self, folder: Folder, files: Mapping[str, bytes], band: tuple[float, float]) -> None:
        self.folder, self.band = folder, band
        self.vocabulary = Vocabulary.load(files[PIECES])
        self._gate, self._reader = Network(files[GATE], _GATE_AT_ONCE), Network(files[READER], 1)

    def read(self, fast: Reading) -> tuple[Reading, Opinions]:
        """The reading is the fast heads', with the context models' logits, windows and blame in place of theirs."""
        cut = self.vocabulary.cut(self.folder.spell(fast.tokens))
        spans = windows(cut)
        around, evidence = self._gate.read(cut, spans)
        wholes, parts = self._sentences(fast.tokens, cut, spans, _suspicion(around, fast, spans))
        alone, shorter = around[wholes], parts.lengths < _MOST_OF * spans.lengths[wholes]
        alone[shorter] = self._gate.read(cut, parts.pick(shorter))[0]

        firsts, logits = _firsts(parts), _blend(alone, around[wholes])
        gate, suspicion = logits[:, BULLYING], _suspicion(logits, fast, parts)
        order = np.lexsort((-suspicion, parts.owners))  # post by post, worst sentence first
        worst_gate = np.maximum.reduceat(gate, firsts)
        sure = np.maximum.reduceat(np.minimum(gate, suspicion), firsts) >= self.band[1]
        escalated = (suspicion[order[firsts]] >= self.band[0]) & ~sure
        chosen = suspects(parts, order)
        doubted = chosen[escalated[parts.owners[chosen]] & (suspicion[chosen] >= self.band[0])]
        again = np.unique(wholes[doubted])
        around[again], evidence[again] = self._reader.read(cut, spans.pick(again))
        alone[doubted], again = around[wholes[doubted]], doubted[shorter[doubted]]
        alone[again] = self._reader.read(cut, parts.pick(again))[0]

        # In an escalated post, only a sentence that the reader has read can be the worst.
        logits = _blend(alone, around[wholes])
        attack = np.where(escalated[parts.owners], -np.inf, gate)
        attack[doubted] = logits[doubted, BULLYING]
        worst = np.lexsort((-attack, parts.owners))[firsts]
        worst_logits, window = logits[worst], wholes[worst]
        worst_logits[:, URGENT] = np.maximum.reduceat(logits[:, URGENT], firsts)
        worst_logits[:, PUBLIC] = fast.worst[PUBLIC]  # the networks have no such output
        whole = np.add.reduceat(around, _firsts(spans)) / np.bincount(spans.owners)[:, None]

        token_spans, blame = _blame(cut, spans.pick(window), evidence[window], len(fast.blame))
        reading = fast._replace(whole=whole.T, worst=worst_logits.T, windows=token_spans, blame=blame)
        inputs = meta_inputs(reading) | {
            "bullying": fast.worst[BULLYING],
            "context": worst_gate,
            "transformer": np.where(escalated, worst_logits[:, BULLYING], np.nan),
            LENGTH: np.log2(np.bincount(spans.owners).clip(max=_MOST_WINDOWS)),
        }
        return reading, Opinions(inputs, {SETTLED: ~escalated, ESCALATED: escalated})

    def _sentences(self, tokens: Tokens, cut: Cut, spans: Windows, suspicion: Array) -> tuple[Array, Windows]:
        """Only a window that looks bad is worth cutting."""
        bad = suspicion >= self.band[0] - _DILUTION
        starts = sentence_starts(tokens, self.folder.neighbours, np.logical_or.reduceat(bad, _firsts(spans)))
        return sentences(spans, np.searchsorted(cut.tokens, starts), bad)


def _suspicion(gate: Array, fast: Reading, spans: Windows) -> Array:
    """The gate's logit plus the fast head's, since each has blind spots that the other has not.

    A threat or an urging to suicide is worth a closer look on less, and an insult to a public figure on more.
    """
    logits = gate.T.copy()
    logits[PUBLIC] = fast.worst[PUBLIC, spans.owners]
    public, hate = public_insult(logits)
    leeway = THREAT_LEEWAY * (logits[URGENT] > _THREAT) - PUBLIC_LEEWAY * (public - hate)
    return np.asarray(logits[BULLYING] + fast.worst[BULLYING, spans.owners] + leeway)


def _blend(alone: Array, around: Array) -> Array:
    logits = (alone + around) / 2
    logits[:, BULLYING] = np.maximum(logits[:, BULLYING], around[:, BULLYING] - _MOST_DOUBT)
    return logits


def _firsts(spans: Windows) -> Array:
    """Each post's first window."""
    return np.flatnonzero(np.diff(spans.owners, prepend=-1))


def suspects(parts: Windows, order: Array) -> Array:
    """Each post's worst sentence, and the worst that lies apart from it: one false alarm must not hide an attack."""
    ranked = parts.pick(order)
    firsts, ends = _firsts(ranked), ranked.starts + ranked.lengths
    worst = firsts[ranked.owners]
    apart = np.flatnonzero((ranked.starts >= ends[worst]) | (ends <= ranked.starts[worst]))
    return order[np.union1d(firsts, apart[_firsts(ranked.pick(apart))])]


def load_cascade(bundle: Bundle, folder: Folder) -> Cascade:
    assert bundle.manifest.band
    return Cascade(folder, {name: bundle.read(name) for name in FILES}, bundle.manifest.band)


def _blame(cut: Cut, spans: Windows, evidence: Array, tokens: int) -> tuple[Array, Array]:
    """The windows as ranges of tokens, and each token's chance of being evidence: that of its worst piece."""
    inside = np.arange(WINDOW) < spans.lengths[:, None]
    # A piece that may as well be innocent gets no blame, unless it is the window's worst.
    evidence = np.where(inside, evidence, -np.inf)
    blamed = inside & (evidence >= evidence.max(axis=1, keepdims=True).clip(max=_GUILTY))
    blame = np.zeros(tokens, np.float32)
    pieces = (spans.starts[:, None] + np.arange(WINDOW))[blamed]
    np.maximum.at(blame, cut.tokens[pieces], logistic(evidence[blamed]).astype(np.float32))
    ranges, filled = np.zeros((len(inside), 2), np.int64), spans.lengths > 0
    ranges[filled, 0] = cut.tokens[spans.starts[filled]]
    ranges[filled, 1] = cut.tokens[(spans.starts + spans.lengths - 1)[filled]] + 1
    return ranges, blame
