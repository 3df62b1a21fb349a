import tracemalloc

import pytest

from tests.support.archives import write_tar
from wordlab.corpora.sources.gutenberg.authors import Author, wikipedia_title
from wordlab.corpora.sources.gutenberg.catalogue import Record, records
from wordlab.corpora.sources.gutenberg.selection import join
from wordlab.runtime.errors import WordlabError

WIKI = "https://en.wikipedia.org/wiki/"


def value(field, text):
    return f"<dc:{field}><rdf:Description><rdf:value>{text}</rdf:value></rdf:Description></dc:{field}>"


def agent(role, *links):
    pages = "".join(f'<pg:webpage rdf:resource="{link}"/>' for link in links)
    return f'<{role}><pg:agent rdf:about="agents/1"><pg:name>Bell, Ann</pg:name>{pages}</pg:agent></{role}>'


def rdf(*fields, prolog=""):
    return (
        f'{prolog}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns:dc="http://purl.org/dc/terms/" '
        'xmlns:pg="http://www.gutenberg.org/2009/pgterms/" xmlns:marcrel="http://id.loc.gov/vocabulary/relators/">'
        f"<pg:ebook>{''.join(fields)}</pg:ebook></rdf:RDF>"
    ).encode()


def parse(folder, content, name="cache/epub/7/pg7.rdf"):
    (record,) = records(write_tar(folder / "rdf.tar.bz2", {name: content}))
    return record


ENGLISH, ANN = value("language", "en"), agent("dc:creator", f"{WIKI}Ann_Bell", "https://ann.example")


@pytest.mark.parametrize(
    "link",
    [
        f"{WIKI}Zoë_Bell_(poet)",
        f"{WIKI}Zo%C3%AB_Bell_%28poet%29",
        f"{WIKI}zoe\u0308__Bell_(poet)#Life",
        "http://en.m.wikipedia.org/wiki/Zoë_Bell_(poet)",
        " en.wikipedia.org/wiki/Zoë_Bell_(poet) and junk",
    ],
)
def test_every_spelling_of_a_link_gives_one_title(link):
    assert wikipedia_title(link) == "Zoë Bell (poet)"


@pytest.mark.parametrize(
    "link", ["https://de.wikipedia.org/wiki/A", f"https://x.example/{WIKI}A", WIKI, f"{WIKI}_", f"{WIKI}A%7CB", ""]
)
def test_other_links_give_none(link):
    assert wikipedia_title(link) is None


def test_a_record_gives_its_title_and_its_authors_own_link(tmp_path):
    others = f"<dc:description>{WIKI}The_Book</dc:description>" + agent("marcrel:ill", f"{WIKI}Illustrator")
    content = rdf("<dc:title>A Title&#13;\nA subtitle</dc:title>", others, ENGLISH, ANN)
    assert parse(tmp_path, content) == Record(None, 7, "A Title", "Bell, Ann", ("Ann Bell",))


def test_an_author_with_two_roles_is_found_by_reference(tmp_path):
    content = rdf(ENGLISH, agent("marcrel:ill", f"{WIKI}Ann_Bell"), '<dc:creator rdf:resource="agents/1"/>')
    assert parse(tmp_path, content).links == ("Ann Bell",)


def text_file(size, name="7.txt.utf-8"):
    details = f"<dc:extent>{size}</dc:extent>{value('format', 'text/plain')}"
    return f'<dc:hasFormat><pg:file rdf:about="ebooks/{name}">{details}</pg:file></dc:hasFormat>'


@pytest.mark.parametrize(
    ("title", "rule"),
    [
        ("Index of the Project Gutenberg Works of Ann Bell", "index"),
        ("The Works of Ann Bell\nA Linked Index to the Project Gutenberg Editions", "index"),
        ("A History of Bells, Index", "index"),
        ("Quotes and Images from the Novels of Ann Bell", "quotations"),
        ("The Index Finger", None),
        ("How to Index", None),
        ("The Complete Project Gutenberg Works of Ann Bell", None),
        ("On Bells\nWith Quotations from the Poets", None),
    ],
)
def test_indexes_and_quotations_are_known_by_their_titles(tmp_path, title, rule):
    assert parse(tmp_path, rdf(f"<dc:title>{title}</dc:title>", ENGLISH, ANN)).dropped_by == rule


def test_the_size_is_that_of_the_file_that_is_fetched(tmp_path):
    assert parse(tmp_path, rdf(ENGLISH, ANN, text_file(9_000, "7-0.txt"), text_file(30_000))).size == 30_000


DROPPED = {
    "translation": rdf(ENGLISH, ANN, agent("marcrel:trl")),
    "licence_only": rdf(ENGLISH, ANN, text_file(20_400)),
    "unreadable": b"<rdf:RDF",
    "not_text": rdf(ENGLISH, ANN, value("type", "Sound")),
    "not_english": rdf(ENGLISH, value("language", "fr"), ANN),
    "no_author": rdf(ENGLISH, agent("marcrel:edt", f"{WIKI}Ann_Bell")),
    "several_authors": rdf(ENGLISH, ANN, ANN),
    "no_wikipedia_link": rdf(ENGLISH, agent("dc:creator", "https://fr.wikipedia.org/wiki/Ann_Bell")),
    "no_plain_text": rdf(
        ENGLISH, ANN, f"<dc:hasFormat><pg:file>{value('format', 'text/html')}</pg:file></dc:hasFormat>"
    ),
}


@pytest.mark.parametrize("rule", DROPPED)
def test_each_rule_drops_its_records(tmp_path, rule):
    assert parse(tmp_path, DROPPED[rule]).dropped_by == rule


def test_a_record_under_another_name_is_stray(tmp_path):
    assert parse(tmp_path, rdf(ENGLISH, ANN), "cache/epub/test/pg7.rdf").dropped_by == "stray_record"


@pytest.mark.parametrize("entity", ['"many words"', 'SYSTEM "private.txt"'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_not_expanded(workspace, entity, encoding):
    (workspace / "private.txt").write_text("private")
    content = rdf("<dc:title>&x;</dc:title>", ENGLISH, ANN, prolog=f"<!DOCTYPE r [<!ENTITY x {entity}>]>")
    with pytest.raises(WordlabError, match="XML entities"):
        parse(workspace, content.decode().encode(encoding))


@pytest.mark.slow
def test_memory_does_not_grow_with_the_catalogue(tmp_path):
    def peak(size):
        members = {f"cache/epub/{n}/pg{n}.rdf": rdf(ENGLISH, ANN) for n in range(size)}
        path = write_tar(tmp_path / "rdf.tar.gz", members)
        tracemalloc.start()
        selection = join(records(path), {}, {})
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert selection.dropped["author_not_labelled"] == size
        return most

    assert peak(2_000) - peak(200) < 100 * 1_800  # under 100 bytes a record; a kept tar header takes 400


def test_the_join_is_on_links_and_never_on_names():
    table = {"Ann Bell": Author("Ann Bell", "british"), "Ann Bell (poet)": Author("Ann Bell (poet)", "american")}
    links = [("Ann Bell",), ("Ann Bell (poet)",), ("Ann Bell (cook)",), ("Ann Bell", "Ann Bell (poet)")]
    catalogue = [Record(None, number, "", "Bell, Ann", link) for number, link in enumerate(links)]
    selection = join([*catalogue, catalogue[0]], table, {})
    assert [(book.id, book.nationality) for book in selection.books] == [(0, "british"), (1, "american"), (3, "both")]
    assert selection.dropped["author_not_labelled"] == selection.dropped["repeated_record"] == 1


@pytest.mark.parametrize("corrected", ["Pen Name", "Ann Bell"])
def test_an_override_reaches_every_link_to_the_page(corrected):
    table = {"Pen Name": Author("Ann Bell", "british"), "A. Bell": Author("Ann Bell", "british")}
    catalogue = [Record(None, number, "", "", (link,)) for number, link in enumerate(table)]
    books = join(catalogue, table, {corrected: Author(corrected, "american")}).books
    assert [(book.page, book.nationality) for book in books] == [("Ann Bell", "american")] * 2
