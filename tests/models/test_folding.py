import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from models.text.folder import Folder
from models.text.repair import RESERVED

WORDS = ". , ! you are a an i so is it idiot ugly kill will yourself fuck off of ass as good god you're hugs thugs fake"
FOLDER = Folder([*RESERVED, *WORDS.split()])
TRICKY = st.text([*"aisouy lk.*@#$!1'-_\n\u200b\u0301ﬁ😀🇺"]) | st.text(st.characters())


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("You ARE an Idiot", "you are an idiot"),
        ("y0u @re @n 1d10t!!", "you are an idiot !"),
        ("1 w111 k1ll y0u", "i will kill you"),
        ("a$$ !diot", "ass idiot"),
        ("уоu аrе ugly", "you are ugly"),
        ("ídïôt i\u0336d\u0336i\u0336o\u0336t\u0336", "idiot idiot"),
        ("id\u200bi\u00adot", "idiot"),
        ("ｉｄｉｏｔ 𝐢𝐝𝐢𝐨𝐭 ⓘⓓⓘⓞⓣ ᴜɢʟʏ ﬁne", "idiot idiot idiot ugly fine"),
        ("uuuugly gooood fuck offff", "ugly good fuck off"),
        ("y o u a r e a n i d i o t", "you are an idiot"),
        ("y o u   a r e   s o   u g l y", "you are so ugly"),
        ("a u.g.l.y i-d-i-o-t", "a ugly idiot"),
        (" ".join("you are a fake i kill"), "you are a fake i kill"),
        ("u·g·l·y i✨d✨i✨o✨t", "ugly idiot"),
        ("f . a . k . e", "fake"),
        ("ugIy ldiot fvck цgly", "ugly idiot fuck ugly"),
        ("*d**t f*k*", "idiot fake"),
        ("🇺 🇬 🇱 🇾 🇺🇸 🇸\u200b🇴", "ugly 🇺 🇸 so"),
        ("you a*r*e", "you are"),
        ("you_are_ugly", "you are ugly"),
        ("you 👏 are 👏 so 👏 ugly 👏", "you are so ugly"),
        ("you. are. so. ugly", "you are so ugly"),
        ("f-ck id_ot ug.ly k%ll y-u", "fuck idiot ugly kill you"),
        ("f**ck id*iot *diot *gly idio*", "fuck idiot idiot ugly idiot"),
        ("f@ck id$ot k0ll fxck f£ck id🤬ot y!u y£u", "fuck idiot kill fuck fuck idiot you you"),
        ("f$%k f#@k f--k id--t", "fuck fuck fuck idiot"),
        ("y*u f*ke id*ot , g**d *r* **f", "you fake idiot , good are off"),
        ("y*ou fa*ke id*iot ug*ly", "you fake idiot ugly"),
        ("fcuk idoit yorself ugyl fck", "fuck idiot yourself ugly fuck"),
        ("y o u're ugly", "you're ugly"),
        ("f*ck f**k f*** a f*ke", "fuck fuck fuck a fake"),
        ("f*ck 15 f*ke 50", "fuck 15 fake 50"),
        ("#killyourself youareanidiot", "# kill yourself you are an idiot"),
        ("@user_07 @name.bsky.social see https://example.org/a?b=c", "@user @user see http"),
        ("ugly🤮🤮👍🏽", "ugly 🤮 👍"),
        ("you’re 'ugly'", "you're ' ugly"),
    ],
)
def test_a_disguise_folds_to_the_plain_words(text, folded):
    assert FOLDER.fold([text]) == [folded]


@pytest.mark.parametrize("text", ["* hugs *", "it is 15 , 50 , 455", "scunthorpe classic", "1 2 3", "as good"])
def test_honest_text_is_left_alone(text):
    assert FOLDER.fold([text, text.replace("* hugs *", "*hugs*")]) == [text, text]


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("**so good as** it is", "* so good as * it is"),
        ("*so it is!*", "* so it is ! *"),
        ("i.s it", "i . s it"),
        ("so!it is...good--so i@is.it", "so ! it is . good - so i @user"),
        ("it is good, so, you are as good, god, it is", "it is good , so , you are as good , god , it is"),
        ("#so #good #god", "# so # good # god"),
    ],
)
def test_punctuation_hides_nothing(text, folded):
    assert FOLDER.fold([text]) == [folded]


@pytest.mark.parametrize(
    "text",
    [
        "**guess who***",
        "t a k e n 1 9 9 4",
        "r*e*a*d",
        "the pen-is mightier",
        "*hey",
        "T_T",
        "Louis XVIII",
        "b2b",
        "HMO",
        "Lars",
        "crepe",
    ],
)
def test_no_rude_word_is_read_into_a_harmless_one(fast, text):
    letters = [char for char in fast.heads.folder.fold([text])[0] if char.isalpha()]
    assert letters == [char for char in text.lower() if char.isalpha()]


def test_each_token_points_at_its_original_characters():
    text = "😀 ﬁrst, y\u200b0u  i d i o t cafe\u0301"
    assert [text[a:b] for a, b in FOLDER.ranges(text)] == ["😀", "ﬁrst", ",", "y\u200b0u", "i d i o t", "cafe\u0301"]


@given(st.lists(TRICKY, max_size=5))
@settings(derandomize=True, deadline=None, max_examples=300)
def test_any_text_folds_the_same_alone_as_in_a_batch_with_ranges_inside_it(texts):
    folded = FOLDER.fold(texts)
    assert folded == [FOLDER.fold([text])[0] for text in texts]
    for text, plain in zip(texts, folded, strict=True):
        ranges = FOLDER.ranges(text)
        assert len(ranges) == len(plain.split())
        assert ranges == sorted(ranges)
        assert all(0 <= start < end <= len(text) for start, end in ranges)


def test_a_learned_word_list_prefers_the_words_of_attacks_and_leaves_out_rare_ones():
    texts = ["a new lover"] * 60 + ["a real loser"] * 40 + ["zebedee"]
    folder = Folder.learn(texts, [0] * 60 + [1] * 40 + [0])
    assert folder.fold(["lo*er"]) == ["loser"]
    assert "zebedee" not in folder.words


def test_a_masked_word_is_read_by_its_neighbours_in_its_own_post():
    texts = [f"{phrase} {number}" for number in range(30) for phrase in ("new lover", "my lover boy", "a real loser")]
    folder = Folder.learn(texts, [0, 0, 1] * 30)
    masked = ["lo*er", "new lo-er", "l##er boy", "real lo*er", "new", "lo*er", "boy", "*new* , my lo*er *"]
    plain = ["loser", "new lover", "lover boy", "real loser", "new", "loser", "boy", "* new * , my lover *"]
    assert folder.fold(masked) == plain


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("wh@re are you , you wh@re", "where are you , you whore"),
        ("b@tch", "bitch"),
        ("you c@nt do that , you c@nt", "you cant do that , you cunt"),
        ("such a l@ser", "such a loser"),
        ("my l@ser printer", "my laser printer"),
        ("4 fr3sh b@tch of c00kies", "a fresh batch of cookies"),
        ("he got sh0t", "he got shot"),
        ("*pl**d th*s* p*g*s *nt* th* f*ld*r", "upload these pages into the folder"),
        ("f**k you b***h , s**t c**t", "fuck you bitch , shit cunt"),
        ("#you #are #ugly", "you are ugly"),
        ("nice #art #NotOkay #sunset", "nice # art # not okay # sunset"),
    ],
)
def test_the_rest_of_a_post_tells_what_its_marks_hide(fast, text, folded):
    assert fast.heads.folder.fold([text]) == [folded]


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["wh*re", "sh#t", "th@re", "c@nt", "#you", "*ls*", "*", "c*nt*", "f**", "_", "up", " ", "are"]
            )
        ).map("".join)
    )
)
@settings(derandomize=True, deadline=None, max_examples=200)
def test_masked_words_fold_the_same_alone_as_in_a_batch(fast, texts):
    fold = fast.heads.folder.fold
    assert fold(texts) == [fold([text])[0] for text in texts]


@given(st.lists(st.text("aðж1*.-\u200b \t\n\x1c\x85\u2028", max_size=14), max_size=4))
@example(["ð\x85ð\x85ð\x85ð", "ж\nж\nж\nж", "ж ж ж ж"])
@settings(derandomize=True, deadline=None, max_examples=300)
def test_a_folded_text_has_one_word_for_each_token(fast, texts):
    tokens = fast.heads.folder.tokens(texts)
    assert [len(text.split()) for text in fast.heads.folder.spell(tokens)] == np.diff(tokens.posts).tolist()
