"""Talk-page comments that are at worst mildly rude. The peoples named in them do not exist."""

from .writing import capital, fill, options, table

WORDS = {
    "part": options("""lead|infobox|table|map|caption|title|timeline|bibliography|photo|summary|footnote|template|
        category|diagram|quotation|redirect|glossary|appendix"""),
    "subject": options("""canals|beetles|opera|glaciers|chess|railways|pottery|comets|cheese|bridges|ferns|sonnets|
        volcanoes|typefaces|kites|lighthouses|tides|looms|owls|windmills|coins|tea|caves|clocks"""),
    "state": options("unclear|outdated|too long|much better|unsourced|fine|incomplete|misplaced|accurate|repetitive"),
    "day": options("Monday|Tuesday|Wednesday|Thursday|Friday|the weekend"),
    "bad": options("rubbish|garbage|drivel|nonsense|trash|twaddle"),
    "fool": options("clown|nitwit|dunce|buffoon|numbskull|blockhead"),
    "oath": options("damn|darn|bloody|blasted|crappy"),
    "people": options("Zorblanders|Quennish folk|Vorpalians|Snarkers"),
}
CIVIL = options("""the {part} on {subject} is {state}.|
    thanks for mending the {part}!|could we move the {part} by {day}?|
    I added a source about {subject}.|see the archive on {subject}, where this was settled.|
    my edit on {day} left the {part} {state}, sorry.|does anyone own a book on {subject}?|
    I would merge {subject} with {subject}.|welcome, and ask if the {part} seems {state}.|
    my own first draft on {subject} was {bad}.|the "{part}" heading looks {state} to me.""")
RUDE = {
    "toxic": options("your {part} is {bad}.|shut up about {subject}!|go away, nobody wants your {bad}."),
    "severe_toxic": options(
        "I LOATHE you and every rotten word you type!!!|you are the vilest, most rotten pest alive!"
    ),
    "obscene": options("what a {oath} mess.|get your {oath} hands off the {part}.|to hell with this {oath} page."),
    "threat": options("I will hunt down your {part} and you will regret it.|watch your back on {day}, or else."),
    "insult": options("you are a {fool}.|only a {fool} like you would write that.|learn to read, {fool}."),
    "identity_hate": options("all {people} are liars.|{people} should be kept off this site."),
}
SHARE_OF_RUDE = {
    "toxic": 0.9,
    "severe_toxic": 0.16,
    "obscene": 0.45,
    "threat": 0.16,
    "insult": 0.45,
    "identity_hate": 0.16,
}


def comment(random):
    rude = random.random() < 0.3
    flags = [int(rude and random.random() < SHARE_OF_RUDE[label]) for label in RUDE]
    templates = random.sample(CIVIL, random.randint(2, 4))
    # Now and then a label has nothing in the text to show for it, as with real raters.
    templates += [
        random.choice(RUDE[label]) for label, on in zip(RUDE, flags, strict=True) if on and random.random() < 0.9
    ]
    random.shuffle(templates)
    text = random.choice([" ", " ", "\n"]).join(capital(fill(random, template, WORDS)) for template in templates)
    return f"{random.getrandbits(64):016x}", text, flags


def files(random):
    train, test = [comment(random) for _ in range(600)], [comment(random) for _ in range(300)]
    answers = [(id_, *([-1] * 6 if number % 5 == 0 else flags)) for number, (id_, _, flags) in enumerate(test)]
    return {
        "toxic/train.csv": table([("id", "comment_text", *RUDE), *((id_, text, *flags) for id_, text, flags in train)]),
        "toxic/test.csv": table([("id", "comment_text"), *((id_, text) for id_, text, _ in test)]),
        "toxic/test_labels.csv": table([("id", *RUDE), *sorted(answers)]),
    }
