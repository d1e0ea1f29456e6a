import re
from collections import Counter
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import catalog, masking
from corpora.errors import Pa3Error
from corpora.preparation import Preparation
from tests.corpora.exports import STAMPS, android, ios, timed

MINUTE = timedelta(minutes=1)
CHAT = timed([("Asha" if n % 3 else "Dev", f"line {n}") for n in range(100)], MINUTE)


def load(folder, files, **settings):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="")
    return catalog.load(str(folder), Preparation(**settings))


def texts(corpus, *splits):
    return [turn.text for split in splits or corpus.splits for turn in corpus.turns(split)]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("call +91 98765-43210 now", "call <number> now"),
        ("(202) 555\u20110143", "<number>"),
        ("@919876543210 sun", "@<number> sun"),
        ("नंबर ९८७६५४३२१०", "नंबर <number>"),
        ("card 4111 1111 1111 1111.", "card <number>."),
        ("ssn 078-05-1120", "ssn <number>"),
        ("PAN ABCDE1234F hai", "PAN <id> hai"),
        ("key sk-proj-aBcDeFgH1jKlMn0pQ", "key <id>"),
        ("mail a.b+c@mail.example.org, ya asha@okbank", "mail <address>, ya <address>"),
        ("OTP is 4821", "OTP is <code>"),
        ("*4821*", "*<code>*"),
        ("PIN:4821", "PIN:<code>"),
        ("*Password:* Tiger", "*Password:* <code>"),
        ("password is 👉 tiger", "password is 👉 <code>"),
        ('password -> "blue moon" hai', "password -> <code> hai"),
        ("pw for the tv is Tiger@99", "pw for the tv is <code>"),
        ("192.168.1.5/admin?k=abc", "<number>/<link>"),
        ("wifi password: chai&biscuit", "wifi password: <code>"),
        ("https://me:pw@example.org/reset?token=abc", "https://example.org/<link>"),
        ("meet.example.org/abc-defg-hij aao", "meet.example.org/<link> aao"),
        *(
            (text, text)
            for text in (
                "14/03/2025 10:30 pe, Rs 1,20,000 ya 1200",
                "2025-03-14",
                "and/or @Dev, https://example.org",
                "password bhool gaya",
                "password is not working",
                "10.30-11.30, 2019-2023",
            )
        ),
    ],
)
def test_secrets_are_masked_and_plain_talk_is_not(text, masked):
    assert masking.mask(text, "", Counter()) == masked


def test_a_code_is_known_by_the_message_that_asks_for_it():
    assert masking.mask("ye le 4821", "otp bhej", Counter()) == "ye le <code>"
    assert masking.mask("Tiger@99", "wifi password?", Counter()) == "<code>"


@given(
    st.lists(st.sampled_from(["1", "07", " 4", "-9", " 555"]), min_size=7, max_size=12).map(
        lambda groups: "987" + "".join(groups)
    ),
    st.text("ab :,(\n", max_size=4),
    st.text("ab :,)\n", max_size=4),
)
def test_no_digit_of_a_long_number_survives(number, before, after):
    assert not re.search(r"\d", masking.mask(before + number + after, "", Counter()))


def test_a_number_is_never_a_name_even_in_an_alias(tmp_path):
    numbers = [(t, "+91 98765 43210" if name == "Dev" else name, text) for t, name, text in CHAT]
    contact, _ = sorted(load(tmp_path, {"a.txt": android(numbers)}).speakers(), reverse=True)
    assert re.fullmatch("Contact [A-Za-z]{4}", contact)
    aliases = {"098765-43210": "Dev"}
    assert load(tmp_path, {}, aliases=aliases).speakers() == ["Asha", "Dev"]
    assert Preparation(aliases=aliases).aliases == {contact: "Dev"}
    with pytest.raises(Pa3Error, match="'asah' says nothing"):
        load(tmp_path, {}, aliases={"Asah": "A"})


def test_held_out_messages_are_the_newest_of_all_chats(tmp_path):
    later = [(time + 60 * MINUTE, name, f"other {text}") for time, name, text in CHAT]
    corpus = load(tmp_path, {"a.txt": android(later), "b.txt": android(CHAT)})
    assert texts(corpus, "validation", "test") == [text for *_, text in later[60:]]
    assert [len(dialogue.turns) for dialogue in corpus.splits["train"]] == [100, 60]


def test_a_long_silence_starts_a_conversation(tmp_path):
    chat = [(time + n // 10 * timedelta(hours=7), *turn) for n, (time, *turn) in enumerate(CHAT)]
    corpus = load(tmp_path, {"a.txt": android(chat)})
    assert [len(dialogue.turns) for dialogue in corpus.splits["train"]] == [10] * 8
    assert len(load(tmp_path, {}, gap_hours=8).splits["train"]) == 1


def test_overlapping_exports_count_no_message_twice(tmp_path):
    chat = [*CHAT[:50], CHAT[49], *CHAT[50:]]  # Somebody repeats themselves.
    corpus = load(tmp_path, {"a.txt": ios(chat[30:], STAMPS["usa"]), "b.txt": android(chat[:70])})
    assert texts(corpus) == [text for *_, text in chat]
    assert corpus.dropped == {"also in another export": 40}


def test_one_greeting_does_not_join_two_chats(tmp_path):
    other = [(time + 99 * MINUTE, name.replace("Asha", "Ira"), "x") for time, name, _ in CHAT]
    corpus = load(tmp_path, {"a.txt": android(CHAT), "b.txt": android([CHAT[-1], *other])})
    assert (len(texts(corpus)), corpus.dropped) == (201, {})


def test_a_later_fit_gets_what_an_earlier_one_did_not_learn(tmp_path):
    chat = [(CHAT[n // 3][0], *turn) for n, (_, *turn) in enumerate(CHAT)]  # Three a minute.
    first = load(tmp_path, {"a.txt": android(chat[:50])})
    second = load(tmp_path, {"a.txt": android(chat[20:])}, after=first.trained_until)
    assert texts(first, "train") + texts(second) == [text for *_, text in CHAT]
    with pytest.raises(Pa3Error, match="no message is newer"):
        load(tmp_path, {}, after=2**40)


def test_bursts_merge_on_request(tmp_path):
    corpus = load(tmp_path, {"a.txt": android(CHAT)}, merge_bursts=True)
    assert texts(corpus)[:3] == ["line 0", "line 1\nline 2", "line 3"]


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("Chat with +91 98765 43210.txt", android(CHAT), "Chat with <number>"),
        ("chat_20240101.csv", "speaker,text\nAsha,chai?\nDev,haan\n", "chat_20240101"),
    ],
    ids=["export", "table"],
)
def test_only_an_exports_name_is_masked(tmp_path, file, text, name):
    (tmp_path / file).write_text(text, encoding="utf-8")
    assert catalog.load(str(tmp_path / file)).name == name
