"""A Gutenberg mirror in small: invented authors, their stories, and records that must be dropped."""

from itertools import count
from urllib.parse import quote

from .prose import invented_name, story
from .writing import options, table, tarred

FIRST_ID = 900_001  # far beyond the real catalogue
FIRST_NAMES = options("Ada|Basil|Clara|Denis|Edith|Felix|Greta|Hugh|Ida|Jonas|Lydia|Miles|Nora|Oscar|Zoë")
BRITISH_SHARE = {"british": (0.55, 0.95), "american": (0.05, 0.45), "both": (0.4, 0.6)}
LINKS = options("""https://en.wikipedia.org/wiki/{raw}|http://en.wikipedia.org/wiki/{encoded}|
    en.wikipedia.org/wiki/{raw}|https://en.m.wikipedia.org/wiki/{encoded}#Life""")
LICENCE = "This paragraph stands in for the Project Gutenberg licence."
FRAMES = [
    "\ufeffThe Project Gutenberg eBook of {title}\n\nOriginal publication: {country}\n\n"
    "*** START OF THE PROJECT GUTENBERG EBOOK {upper} ***\n\n{text}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK {upper} ***\n\n{licence}\n",
    "*** START OF THE PROJECT GUTENBERG EBOOK {id} ***\n\n[Illustration: The frontispiece]\n\n{text}\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK {id} ***\n",
    "{licence}\n\n*** START OF THIS PROJECT GUTENBERG EBOOK\n{upper} ***\n\nProduced by An Invented Volunteer\n\n"
    "{text}\n\nEnd of the Project Gutenberg EBook of {title}\n\n"
    "*** END OF THIS PROJECT GUTENBERG EBOOK {upper} ***\n\n{licence}\n",
    "{licence}\n\n***START OF THE PROJECT GUTENBERG EBOOK {upper}***\n\nE-text prepared by an invented team\n"
    "(http://volunteers.example)\n\n{text}\n\nTranscriber's note:\n\nTwo misprints were mended.\n\n"
    "***END OF THE PROJECT GUTENBERG EBOOK {upper}***\n\n{licence}\n",
    "{licence}\n\n  *** START OF THE COPYRIGHTED PROJECT GUTENBERG EBOOK {upper} ***\n\n{text}\n\n"
    "  *** END OF THE COPYRIGHTED PROJECT GUTENBERG EBOOK {upper} ***\n\n{licence}\n",
    "The Project Gutenberg Etext of {title}\n\n***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\n"
    "{licence}\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n\nScanned by An Invented Volunteer\n\n"
    "[Picture: A gate]\n\n{text}\n\nEnd of Project Gutenberg's Etext of {title}\n",
]
RECORD = """<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xml:base="http://www.gutenberg.org/" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:dcterms="http://purl.org/dc/terms/" xmlns:pgterms="http://www.gutenberg.org/2009/pgterms/">
  <pgterms:ebook rdf:about="ebooks/{id}">
    <dcterms:title>{title}</dcterms:title>{creators}
    <dcterms:language><rdf:Description><rdf:value>{language}</rdf:value></rdf:Description></dcterms:language>
    <dcterms:type><rdf:Description><rdf:value>{kind}</rdf:value></rdf:Description></dcterms:type>
  </pgterms:ebook>
</rdf:RDF>
"""
CREATOR = """
    <dcterms:creator><pgterms:agent>
      <pgterms:name>{}</pgterms:name><pgterms:webpage rdf:resource="{}"/>
    </pgterms:agent></dcterms:creator>"""


def files(random):
    ids, records, texts, creators = count(FIRST_ID), {}, {}, []
    authors = [("wikipedia_url", "nationality", "article_label")]

    def record(title, creator, language="en", kind="Text"):
        id_ = next(ids)
        xml = RECORD.format(id=id_, title=title, creators=creator, language=language, kind=kind)
        records[f"cache/epub/{id_}/pg{id_}.rdf"] = xml.encode()
        return id_

    def publish(title, text, creator, nationality):
        id_ = record(title, creator)
        country = "United Kingdom" if nationality == "british" else "United States"
        framed = FRAMES[id_ % len(FRAMES)].format(
            id=id_, title=title, upper=title.upper(), text=text, country=country, licence=LICENCE
        )
        texts[f"gutenberg/cache/epub/{id_}/pg{id_}.txt"] = framed.replace("\n", "\r\n").encode()

    for number, nationality in enumerate(["british", "american"] * 14 + ["both"] * 2):
        first, last = FIRST_NAMES[number % len(FIRST_NAMES)], invented_name(random)
        page = f"{first}_{last}_(invented)"
        link = LINKS[number % len(LINKS)].format(raw=page, encoded=quote(page))
        creators.append(CREATOR.format(f"{last}, {first} (invented)", link))
        side = "american" if nationality == "both" and number % 2 else ""
        authors.append((f"https://en.wikipedia.org/wiki/{page}", nationality, side))
        share, hero = random.uniform(*BRITISH_SHARE[nationality]), invented_name(random)
        for _ in range(random.randint(2, 3)):
            title, text = story(random, share, hero)
            publish(title, text, creators[-1], nationality)
        if number == 0:
            publish(title, f"{text}\n\nSecond edition.", creators[-1], nationality)

    record("A Reading", creators[0], kind="Sound")
    record("Un conte", creators[0], language="fr")
    record("A Story by Nobody", "")
    record("A Story by Two", creators[0] + creators[1])
    record("An Unlinked Story", CREATOR.format("Nemo, Una (invented)", "https://una-nemo.example/"))
    record("An Unlabelled Story", CREATOR.format("Nemo, Ulla (invented)", LINKS[0].format(raw="Ulla_Nemo_(invented)")))
    return texts | {
        "gutenberg/cache/epub/feeds/rdf-files.tar.bz2": tarred(records, "bz2"),
        "gutenberg/authors.csv": table(authors),
    }
