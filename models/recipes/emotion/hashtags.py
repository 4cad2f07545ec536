"""Labels tweets by their emotion hashtags, and turns a tweet into emotion features."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from nltk.sentiment.util import HAPPY, NEGATION_RE, SAD

from models.corpora.catalogue import CORPORA
from models.errors import ModelError
from models.recipes.corpora import Labelled
from models.recipes.downloads import HASHTAGGED
from models.recipes.emotion.lexicon import SEEDS, Lexicon, read_lexicon
from models.recipes.words import HANDLES_AND_LINKS

_ANGRY_OR_AFRAID = r">:S >:{ >: x-@ :@ :-@ :-/ :-\ :/ :-O :O o_O O_o :$ 😠 😡 😤 😮 😱"
EMOTICONS = {
    **dict.fromkeys([*HAPPY, *"🙂😉😛😀😃😄😁😂😊😍"], "happy-active"),
    **dict.fromkeys([*SAD, "-_-", "~_~", *"🙁😞😢😭😔😴"], "unhappy-inactive"),
    **dict.fromkeys(_ANGRY_OR_AFRAID.split(), "unhappy-active"),  # last, since nltk counts some of these as sad
}
_WORD_OR_MARK = re.compile(r"[\w']+|[^\w\s#]")
_HASHTAG = re.compile(r"#(\w+)")


def _pieces(text: str) -> list[str]:
    """Emoticons, and the words and marks of all else."""
    chunks = HANDLES_AND_LINKS.sub(lambda found: " USERID " if found[0][0] == "@" else " URL ", text).split()
    return [part for chunk in chunks for part in ([chunk] if chunk in EMOTICONS else _WORD_OR_MARK.findall(chunk))]


class EmotionFeatures:
    """Unigrams, with a negated word turned into its antonym, and the quarter of each emoticon and emotion word."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def __call__(self, text: str) -> list[str]:
        features, negated = [], False
        for piece in _pieces(text.replace("’", "'")):
            word = piece.lower()
            if piece in EMOTICONS:
                features.append(f"emoticon:{EMOTICONS[piece]}")
            elif NEGATION_RE.search(word):
                negated = True
                continue
            else:
                features.append(word := self.lexicon.antonyms.get(word, f"not:{word}") if negated else word)
                if quarter := self.lexicon.quarters.get(word):
                    features.append(f"word:{quarter}")
            negated = False
        return features


def label_by_hashtag(tweets: Iterable[str], lexicon: Lexicon, strip: bool = True) -> Iterator[tuple[str, str]]:
    """A tweet takes the quarter of the hashtags that end it, which are then stripped.

    Retweets are dropped, and so is a tweet whose hashtags or emoticons disagree.
    """
    for tweet in dict.fromkeys(tweets):
        chunks = tweet.split()
        end = len(chunks)
        while end and chunks[end - 1].startswith(("#", "http")):
            end -= 1
        closing, tagged = _quarters(" ".join(chunks[end:]), lexicon), _quarters(tweet, lexicon)
        if len(closing) == len(tagged) == 1 and end and chunks[0] != "RT":
            quarter = closing.pop()
            # The calm quarter has no emoticons of its own, so a smile agrees with it.
            agreeing = {quarter, quarter.replace("inactive", "active") if quarter.startswith("happy") else quarter}
            if all(EMOTICONS.get(piece, quarter) in agreeing for piece in _pieces(tweet)):
                yield " ".join(chunks[:end]) if strip else tweet, quarter


def _quarters(text: str, lexicon: Lexicon) -> set[str]:
    return {lexicon.quarters[tag] for tag in _HASHTAG.findall(text.lower()) if tag in lexicon.quarters}


@cache
def hashtagged(data: Path | None, strip: bool = True) -> Labelled:
    tweets = (row.text for corpus in HASHTAGGED for row in corpus.read(data, CORPORA[corpus.name].read))
    posts = Labelled.of(label_by_hashtag((tweet for tweet in tweets if "#" in tweet), read_lexicon(data), strip))
    if missing := set(SEEDS) - set(posts.labels):
        raise ModelError(f"No tweet under {data} ends in a {min(missing)} hashtag; get {HASHTAGGED[0].origin} again.")
    return posts
