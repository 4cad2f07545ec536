"""A small folder of made-up corpora, laid out like the real one."""

import csv
import json
import random
import zipfile

from models.recipes import downloads

RUDE = ["idiot", "loser", "stupid", "ugly", "moron", "pathetic"]
KIND = ["lovely", "garden", "coffee", "weekend", "sunshine", "concert"]
KASAR = ["tolol", "goblok", "bodoh", "dungu", "jelek", "bangsat"]
RAMAH = ["cerah", "kopi", "liburan", "taman", "indah", "musik"]
TOPICS = {"age": "grandpa", "gender": "woman", "religion": "believer", "ethnicity": "foreigner"}
FEELINGS = {"happy": "party", "calm": "meadow", "angry": "idiot", "sad": "funeral"}

_FILLERS = [a + b + c for a in "bdgkmp" for b in "aou" for c in ("zzle", "ndro", "lvex")]


def post(words, chance):
    return " ".join([*chance.sample(words, 3), *chance.sample(_FILLERS, 2)])


def labelled(size=80, rude=RUDE, kind=KIND, seed=0):
    """Pairs of a text and whether it is an attack."""
    chance = random.Random(seed)
    return [(post(rude if n % 2 else kind, chance), bool(n % 2)) for n in range(size)]


def write_table(path, header, rows, delimiter=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *rows])
    return path


def _write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))


def write_corpora(data):
    _english(data)
    _indonesian(data)
    _write_lines(data / downloads.STOP_WORDS.path / "english", ["the", "you", "are"])
    _write_lines(data / downloads.STOP_WORDS.path / "indonesian", ["yang", "dan"])
    _wordnet(data / downloads.WORDNET.path)
    return data


def _english(data):
    chance = random.Random(1)
    votes = [f"{column}{n}" for n in "123" for column in ("ans", "severity")]
    answers = [
        (text, "", *(("Yes", (2, 5, 9)[n % 3]) if attack else ("No", 0)) * 3)
        for n, (text, attack) in enumerate(labelled(160))
    ]
    write_table(data / downloads.FORMSPRING.path, ["ques", "ans", *votes], answers, "\t")
    tweets = [(f"{word} {post(RUDE, chance)}", name) for name, word in TOPICS.items() for _ in range(30)]
    tweets += [(text, "other_cyberbullying" if attack else "not_cyberbullying") for text, attack in labelled(100)]
    write_table(data / downloads.SOSNET.path, ["tweet_text", "cyberbullying_type"], tweets)
    write_table(data / downloads.JIGSAW.path, ["comment_text", "toxic"], [(t, int(a)) for t, a in labelled()])

    felt = [f"{word} {post(_FILLERS, chance)} #{tag}" for tag, word in FEELINGS.items() for _ in range(12)]
    semeval, *others = downloads.HASHTAGGED
    for split in ("train", "dev", "test-gold"):
        rows = [(tweet, int("#angry" in tweet), int("#happy" in tweet)) for tweet in felt]
        write_table(data / semeval.path / f"{split}.tsv", ["Tweet", "anger", "joy"], rows, "\t")
    for corpus in others:
        _write_lines(data / corpus.path, [json.dumps({"text": "nothing to tell"})])


def _indonesian(data):
    posts = labelled(160, KASAR, RAMAH)
    marks = ["Abusive", "HS_Religion", "HS_Race", "HS_Gender", "HS_Moderate", "HS_Strong"]
    rows = [(text, int(attack), int(attack), *[0] * len(marks)) for text, attack in posts]
    write_table(data / downloads.IBROHIM.path, ["Tweet", "HS", "HS_Weak", *marks], rows)
    _write_lines(data / downloads.SLANG.path, ["bgt,banget", "gblk,goblok"])
    comments = [(-1 if attack else 1, text) for text, attack in labelled(40, KASAR, RAMAH, seed=2)]
    write_table(data / downloads.TIKTOK.path, ["sentiment", "comment"], comments)
    felt = [("anger" if attack else "happy", text) for text, attack in labelled(40, KASAR, RAMAH, seed=3)]
    write_table(data / downloads.EMOT.path, ["label", "tweet"], felt)
    for seed, kind in enumerate(("tweets", "news"), 4):
        plain = [text for text, attack in labelled(200, KASAR, RAMAH, seed) if not attack]
        _write_lines(data / downloads.UNLABELLED.path / f"{kind}_made_up.txt", plain)


def _wordnet(path):
    """WordNet's own format, with three senses: happy, its antonym unhappy, and angry with its synonym irate."""
    senses = [
        "00 a 01 happy 0 001 ! {1} a 0101 | glad",
        "00 a 01 unhappy 0 001 ! {0} a 0101 | not glad",
        "00 a 02 angry 0 irate 0 000 | cross",
    ]
    offsets = [f"{100 * n:08}" for n in range(len(senses))]
    lemmas = {"angry": 2, "happy": 0, "irate": 2, "unhappy": 1}
    files = dict.fromkeys(["index.sense", "cntlist.rev"], "") | {"lexnames": "00 adj.all 3\n"}
    for part in ("adj", "adv", "noun", "verb"):
        files |= dict.fromkeys([f"index.{part}", f"data.{part}", f"{part}.exc"], "")
    files["data.adj"] = "".join(f"{f'{at} {s.format(*offsets)}':99}\n" for at, s in zip(offsets, senses, strict=True))
    files["index.adj"] = "".join(f"{word} a 1 0 1 0 {offsets[sense]}\n" for word, sense in lemmas.items())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"wordnet/{name}", content)
