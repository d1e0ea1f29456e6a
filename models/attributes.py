"""Labels that come with a definition."""

BIG_FIVE = {
    "openness": "This speaker is imaginative and curious, and would rather try something "
    "strange than repeat something safe.",
    "conscientiousness": "This speaker is orderly and dutiful, plans ahead, and expects things "
    "to be done properly and on time.",
    "extraversion": "This speaker is talkative and lively, seeks out company, and likes to hold "
    "the attention of the room.",
    "agreeableness": "This speaker is warm and forgiving, gives way easily, and puts keeping the "
    "peace before being right.",
    "neuroticism": "This speaker is tense and easily upset, expects the worst, and is slow to "
    "calm down afterwards.",
}
EMOTIONS = {
    "anger": "This speaker is angry, feels wronged, and lashes out.",
    "contempt": "This speaker looks down on the others and sneers at them.",
    "disgust": "This speaker is revolted and wants nothing to do with it.",
    "fear": "This speaker is frightened of what may happen next.",
    "joy": "This speaker is delighted and lets it show.",
    "neutral": "This speaker is calm and matter-of-fact.",
    "sadness": "This speaker is downcast and feels a loss.",
    "surprise": "This speaker is astonished and can hardly believe it.",
}
AGE_GROUPS = {
    "13-17": "This speaker is a teenager who is still at school.",
    "19-29": "This speaker is a young adult, under thirty.",
    "23-27": "This speaker is in their twenties, and starting out in work.",
    "33+": "This speaker is a settled adult, well past thirty.",
    "50+": "This speaker is an older person, over fifty.",
}


def define(label: str) -> str:
    return (BIG_FIVE | EMOTIONS | AGE_GROUPS).get(label) or f"This speaker is {label}."
