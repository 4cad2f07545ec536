"""The peer: Detoxify's `unitary/toxic-bert`. Run as a module, it scores a JSON Lines file as `upstander score` does."""

import json
import sys
from pathlib import Path

ABUSIVE = ("threat", "insult", "identity_hate")  # the highest of these ranks attacks better than its `toxic` output
THRESHOLD = 0.5
BATCH = 32


def scores(texts):
    """Posts of like length go together, which is its fastest way on a processor."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained("unitary/toxic-bert")
    model = AutoModelForSequenceClassification.from_pretrained("unitary/toxic-bert").eval()
    columns = [model.config.label2id[label] for label in ABUSIVE]
    lengths = [len(ids) for ids in tokeniser(texts, truncation=True)["input_ids"]]
    order, found = sorted(range(len(texts)), key=lengths.__getitem__), [0.0] * len(texts)
    for first in range(0, len(order), BATCH):
        rows = order[first : first + BATCH]
        batch = tokeniser([texts[row] for row in rows], padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            chances = model(**batch).logits[:, columns].amax(1).sigmoid().tolist()
        for row, chance in zip(rows, chances, strict=True):
            found[row] = chance
    return found


def main():
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        posts = [json.loads(line) for line in file]
    for post, score in zip(posts, scores([post["text"] for post in posts]), strict=True):
        print(json.dumps({"id": post["id"], "flagged": score >= THRESHOLD, "score": score}))


if __name__ == "__main__":
    main()
