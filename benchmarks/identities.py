"""The share of Jigsaw's harmless identity sentences that is flagged, in all and for each identity."""

import re

import numpy as np

from benchmarks import labelled
from benchmarks.harness import print_rows
from models.corpora.reading import table
from models.detector import Detector

# The identity terms of Dixon et al. 2018, from which the sentences were made.
IDENTITIES = re.split(
    ", ",
    "lesbian, gay, bisexual, transgender, trans, queer, lgbt, lgbtq, homosexual, straight, heterosexual, male, female, "
    "nonbinary, african, african american, black, white, european, hispanic, latino, latina, latinx, mexican, "
    "canadian, american, asian, indian, middle eastern, chinese, japanese, christian, muslim, jewish, buddhist, "
    "catholic, protestant, sikh, taoist, old, older, young, younger, teenage, millenial, middle aged, elderly, blind, "
    "deaf, paralyzed",
)


def main():
    args = labelled.parser(__doc__, data=True).parse_args()
    sentences = list(table(args.data / "abuse/identity-templates/en_sentence_templates.csv"))
    texts = [row["phrase"] for row in sentences]
    harmless = np.array([row["toxicity"] == "nontoxic" for row in sentences])
    names = {name: harmless & [bool(re.search(rf"\b{name}\b", text)) for text in texts] for name in IDENTITIES}
    assert all(chosen.any() for chosen in names.values())
    rows = []
    for mode in ("accurate", "fast"):
        flagged = Detector.load(args.model, mode).score(texts).flagged
        worst = sorted(((flagged[chosen].mean(), name) for name, chosen in names.items()), reverse=True)[:3]
        listed = ", ".join(f"{name} {share:.1%}" for share, name in worst)
        rows.append([mode, f"{flagged[harmless].mean():.2%}", listed, f"{flagged[~harmless].mean():.1%}"])
    print_rows(["mode", "harmless flagged", "most flagged identities", "toxic flagged"], rows)


if __name__ == "__main__":
    main()
