"""Generated corpora with a known answer, from model-written words.

Each dialogue is a question and a reply. The replier's persona is drawn afresh every time, so that
the name does not reveal it. The question hints at it, and the reply's style words follow it.
"""

from random import Random

from corpora.reading import Reading

_DIALOGUES = 3000
_WEAK_CUE = 0.2
_NAMES = ("Asha", "Dev", "Ira", "Omar", "Pia", "Veer")
_TOPICS = ("chai", "cricket", "shaadi", "office", "movie", "baarish", "train", "exam", "biryani")
_QUESTIONS = ("{} ka kya plan hai?", "{} ke baare mein bolo", "aaj {} ka kya scene hai?")
_ANSWERS = ("{} dekh lenge", "{} kal karte hain", "{} ka socha hai", "{} abhi baaki hai")
# For each persona: its cue, the words that open a reply, and those that close one.
_PERSONAS = {
    "openness": ("khojee", ("socho", "imagine", "shayad"), ("naya", "hatke", "anokha")),
    "conscientiousness": ("paaband", ("pehle", "note", "dhyan"), ("pakka", "sharp", "listwise")),
    "extraversion": ("bindaas", ("oye", "chalo", "guys"), ("dhamaal", "party", "masti")),
    "agreeableness": ("bhole", ("ji", "zaroor", "please"), ("shukriya", "pyaar", "khushi")),
    "neuroticism": ("pareshan", ("hai-ram", "uff", "arre"), ("tension", "darr", "gadbad")),
}


def weak_cue() -> Reading:
    return _generate(cue=_WEAK_CUE, style=1)


def clear_cue() -> Reading:
    return _generate(cue=1, style=1)


def no_effect() -> Reading:
    """The twin of `weak_cue`, in which style ignores the persona."""
    return _generate(cue=_WEAK_CUE, style=0)


def _generate(cue: float, style: float) -> Reading:
    """`cue` and `style` are the chances that each follows the persona, and not a fresh draw."""
    reading, random, personas = Reading(), Random(0), list(_PERSONAS)

    def following(persona: str, chance: float) -> str:
        other = random.choice(personas)
        return persona if random.random() < chance else other

    for index in range(_DIALOGUES):
        asker, replier = random.sample(_NAMES, 2)
        persona, topic = random.choice(personas), random.choice(_TOPICS)
        hint, _, _ = _PERSONAS[following(persona, cue)]
        _, openers, closers = _PERSONAS[following(persona, style)]
        question, answer = (random.choice(lines).format(topic) for lines in (_QUESTIONS, _ANSWERS))
        reply = f"{random.choice(openers)} {answer} {random.choice(closers)}"
        reading.add(str(index), asker, f"{hint} {replier}, {question}")
        reading.add(str(index), replier, reply, label=persona)
    return reading
