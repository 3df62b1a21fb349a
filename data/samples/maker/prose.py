"""Short stories whose spelling and setting lean to one side of the Atlantic."""

import textwrap

from .writing import capital, fill, options

SHARED = {
    "thing": options("""lantern|ledger|basket|letter|clock|saddle|kettle|mirror|violin|compass|blanket|bottle|
        candle|carpet|ladder|locket|map|parcel|pistol|portrait|ribbon|ring|rope|shawl|spade|telescope|ticket|trunk|
        umbrella|whistle|anvil|apron|barrel|bell|bonnet|bucket|cradle|curtain|diary|drum|feather|flute|glove|hammer|
        inkwell|jug|key|medal|needle|oar|pillow|quilt|razor|sack|thimble|vase|wheel|almanac|brooch|chisel"""),
    "place": options("""orchard|bridge|kitchen|stable|library|mill|chapel|market|garden|attic|cellar|ferry|forge|
        inn|meadow|quarry|river|school|station|tower|valley|wharf|workshop|bakery|barn|cliff|cottage|farm|forest|
        gate|hill|island|lake|lighthouse|marsh|mine|pond|prison|spring|well"""),
    "person": options("""doctor|widow|captain|clerk|stranger|nephew|aunt|miller|judge|sailor|teacher|lawyer|cook|
        painter|banker|cousin|gardener|nurse|tailor|soldier|printer|farmer|niece|uncle|porter|singer|weaver|guest"""),
    "kind": options("""old|heavy|narrow|bright|quiet|crooked|damp|empty|famous|gentle|hollow|humble|little|lonely|
        muddy|plain|proud|rough|rusty|shabby|silent|small|splendid|strange|sturdy|tall|tidy|warm|weary|wide|
        ancient|bitter|careful|dusty|eager|faded|gloomy|handsome|pale|restless"""),
    "did": options("""carried|found|hid|mended|noticed|sold|borrowed|bought|dropped|examined|fetched|forgot|
        guarded|lifted|lost|painted|polished|praised|promised|remembered|returned|seized|studied|touched|wanted|
        watched|weighed|wrapped|admired|buried|counted|described|offered|packed|refused|shook"""),
    "went": options("""walked|hurried|rode|wandered|crept|marched|drove|ran|limped|strolled|climbed|rowed|
        stumbled|slipped|trudged|raced"""),
    "when": options("""at dawn|before supper|that winter|on Sunday|after the storm|by noon|in April|at midnight|
        next morning|during the harvest|years later|toward evening|in the rain|before long|every autumn|at dusk"""),
}
NATIONAL = {
    "british": {
        "quality": options("colour|honour|humour|favour|splendour|vigour|labour|odour"),
        "shade": options("grey|mouldy|cosy|jewelled"),
        "money": options("pounds|shillings|guineas|pence"),
        "city": options("London|York|Bristol|Oxford|Edinburgh"),
        "role": options("vicar|squire|constable|solicitor|neighbour"),
        "spot": options("parlour|harbour|moor|pavement|railway|theatre"),
        "say": options("I dare say|Quite so|Dear me|I shall see"),
    },
    "american": {
        "quality": options("color|honor|humor|favor|splendor|vigor|labor|odor"),
        "shade": options("gray|moldy|cozy|jeweled"),
        "money": options("dollars|dimes|nickels|cents"),
        "city": options("Boston|Chicago|Denver|Baltimore|Washington"),
        "role": options("senator|rancher|sheriff|attorney|neighbor"),
        "spot": options("parlor|harbor|prairie|sidewalk|railroad|theater"),
        "say": options("I guess|Maybe so|Say now|I reckon"),
    },
}
PLAIN = options("""{when} {name} {went} to the {kind} {place}.|{name} {did} the {kind} {thing}.|
    the {person} {did} a {thing} near the {place}.|nobody {did} the {thing}, and the {place} stayed {kind}.|
    {name} thought the {person} {kind}, but {went} home {when}.|her {person} had {did_once} it {when}.|
    "Where is my {thing}?" asked {name}.|his {kind} {person} {went} past the {place} with a {thing}.|
    was the {thing} really so {kind}?|they {went} from {place} to {place} until {name} {did} it.|
    neither {name} nor the {person} {did} any {thing} there.|beyond one {place} lay another, just as {kind}.""")
TELLING = options("""{name} spoke of {quality} with the {role}.|the {thing} had cost seven {money} in {city}.|
    a {shade} {thing} stood by the {spot}.|"{say}," said the {role}, and {went} off to {city}.|
    it was a matter of {quality}, not of {money}.|{when} the {spot} looked {shade} and {kind}.""")
SYLLABLES = options("al|bram|cor|del|ed|fen|gil|hal|is|jor|kel|lin|mor|nes|or|pel|ros|sil|tam|ver|wil")


def invented_name(random):
    return "".join(random.sample(SYLLABLES, 3)).capitalize()


def story(random, british_share, hero):
    """A title and a text. Each story has its own few words; `hero` recurs in all of an author's."""
    words = {slot: random.sample(choices, max(len(choices) // 6, 3)) for slot, choices in SHARED.items()}
    words |= {"name": [hero, invented_name(random)], "did_once": options("found|sold|bought|mended")}
    plain = random.sample(PLAIN, 6)

    def sentence():
        if random.random() < 0.7:
            return capital(fill(random, random.choice(plain), words))
        nation = "british" if random.random() < british_share else "american"
        return capital(fill(random, random.choice(TELLING), words | NATIONAL[nation]))

    paragraphs = [" ".join(sentence() for _ in range(random.randint(4, 7))) for _ in range(random.randint(6, 9))]
    title = fill(random, "the {kind} {thing} of the {place}", words).title()
    return title, "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in paragraphs)
