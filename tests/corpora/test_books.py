"""The books source from catalogue to table, on the invented sample."""

import shutil
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from tests.support.server import answer
from wordlab.corpora import limits
from wordlab.corpora.sources.gutenberg import labelling, wikipedia
from wordlab.corpora.sources.gutenberg.authors import OVERRIDES, Author, read_authors
from wordlab.corpora.sources.gutenberg.catalogue import Record
from wordlab.corpora.sources.gutenberg.selection import draw, join
from wordlab.params.corpora import GutenbergSource
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.usefixtures("mirror")


def text_of(book):
    return Path(f"mirror/gutenberg/cache/epub/{book}/pg{book}.txt")


def ids(rows):
    return [row["id"] for row in rows]


def override(*lines):
    OVERRIDES.parent.mkdir(parents=True, exist_ok=True)
    OVERRIDES.write_text("\n".join(["wikipedia_url,nationality,note", *lines]), "utf-8")


def link(row):
    return "https://en.wikipedia.org/wiki/" + row["group"].replace(" ", "_")


@pytest.fixture
def upstream(server, mirror, build, monkeypatch):
    """Builds with no mirror, the loopback server playing Gutenberg and Wikipedia."""
    table = read_authors(mirror / "gutenberg/authors.csv")
    nations = {"british": ["English"], "american": ["American"], "both": ["Welsh", "American"]}

    def page(title):
        sides = nations[table[title].nationality] if title in table else []
        return {"title": title, "categories": [{"title": f"Category:{nation} novelists"} for nation in sides]}

    server.serve_folder(mirror / "gutenberg")
    server.files["/api"] = lambda handler: handler.reply_json(
        {"query": {"pages": [page(title) for title in handler.asked.query["titles"].split("|")]}}
    )
    monkeypatch.setenv("WORDLAB_CONTACT", "me@example.org")
    places = {
        "catalogue": f"{server.url}/cache/epub/feeds/rdf-files.tar.bz2",
        "host": server.url,
        "wikipedia": f"{server.url}/api",
    }
    return lambda **settings: build("gutenberg", mirror=None, **{"pause": 0, **places, **settings})


def test_every_record_is_accounted_for(build):
    rows, about = build("gutenberg")
    assert about.facts["matched"] == {"british": 32, "american": 34, "both": 4}
    assert about.facts["records"] == len(rows) + sum(about.facts["dropped"].values()) == 76
    assert about.origin == "subset"


def test_authors_of_both_nations_are_only_scored(build):
    kinds = Counter((row["split"], *row["labels"]) for row in build("gutenberg")[0])
    assert kinds == {(None, "british"): 32, (None, "american"): 34, ("score",): 4}


def test_no_era_leaves_boilerplate(build):
    text = " ".join(row["text"] for row in build("gutenberg", ["licence", "credits", "illustrations"])[0]).lower()
    assert [
        word for word in ("gutenberg", "volunteer", "united", "http", "[", "*", "misprint", "\r") if word in text
    ] == []


@pytest.mark.slow
def test_upstream_gives_the_mirrors_table_and_is_asked_once(server, upstream, build):
    rows, _ = upstream()
    assert all("(me@example.org)" in request.headers["User-Agent"] for request in server.requests)
    asked = len(server.requests)
    assert asked == len(rows) + 2
    assert upstream()[0] == rows and len(server.requests) == asked
    shutil.copy("raw/authors.csv", "mirror/gutenberg/authors.csv")  # what a run writes, a mirror can serve
    assert build("gutenberg")[0] == rows


def test_upstream_is_not_asked_without_a_contact(server, upstream, monkeypatch):
    monkeypatch.delenv("WORDLAB_CONTACT")
    with pytest.raises(WordlabError, match="WORDLAB_CONTACT"):
        upstream()
    assert not server.requests


def test_limits_draw_a_seeded_sample_before_any_book_is_fetched(server, upstream):
    rows, about = upstream(limit=10, per_author=1)
    assert len({row["group"] for row in rows}) == len(rows) == len(server.requests) - 2 == 10
    assert (about.facts["dropped"]["over_author_limit"], about.facts["dropped"]["over_limit"]) == (40, 20)
    assert set(ids(rows)) < set(ids(upstream(limit=12, per_author=1)[0]))
    assert ids(rows) != ids(upstream(limit=10, per_author=1, seed=1)[0])


def test_the_default_is_the_articles_size_and_no_author_fills_it():
    prolific = [Record(None, number, "", "", ("Prolific",)) for number in range(5_000)]
    others = [Record(None, 5_000 + number, "", "", (f"Author {number // 2}",)) for number in range(5_000)]
    table = {link: Author(link, "british") for record in prolific + others for link in record.links}
    selection, source = join(prolific + others, table, {}), GutenbergSource(reader="gutenberg")
    draw(selection, source.limit, source.per_author, source.seed)
    assert len(selection.books) == 4_100
    assert sum(book.page == "Prolific" for book in selection.books) == 10


@pytest.mark.slow
@pytest.mark.parametrize("limit", [1, 6, 25, 500, None])
def test_only_the_authors_that_the_sample_needs_are_looked_up(server, upstream, build, monkeypatch, limit):
    for module in (labelling, wikipedia):
        monkeypatch.setattr(module, "BATCH", 2)
    rows, about = upstream(limit=limit, per_author=2)
    assert ids(rows) == ids(build("gutenberg", limit=limit, per_author=2)[0])  # the mirror's table has every author
    assert about.facts["records"] == len(rows) + sum(about.facts["dropped"].values())
    assert len(server.asked("/api")) <= min(limit or 16, 16)


def test_the_count_size_and_time_come_before_any_book_and_leave_out_what_is_cached(server, upstream, waits, capsys):
    upstream(limit=10)
    server.faults[next(path for path in server.files if path.endswith(".txt") and not server.asked(path))].append(
        answer(403)
    )
    with pytest.raises(WordlabError):
        upstream(pause=70)
    plan = "70 books, about 29 MB of text; 60 to download, in about 1 h 11 min. They need about 84 MB of disk."
    assert plan in capsys.readouterr().err


def test_a_small_disk_stops_the_stage_before_any_book(server, upstream, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=70 * limits.MB)  # room for the cache or the project, not for both
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(WordlabError, match="needs about 88 MB.*70 MB free.*`limit`"):
        upstream()
    assert not [request for request in server.requests if request.path.endswith(".txt")]


def test_the_raw_folder_holds_the_books_packed_and_the_same_each_time(build):
    text_of(900001).write_text("A long story. " * 10_000)
    build("gutenberg")
    packed = Path("raw/texts.zip").read_bytes()
    assert len(packed) < sum(path.stat().st_size for path in Path("mirror").rglob("pg*.txt")) / 2
    with zipfile.ZipFile("raw/texts.zip") as texts:
        assert texts.read("900001.txt") == text_of(900001).read_bytes()
        assert {member.date_time[0] for member in texts.infolist()} == {1980}


def test_a_file_that_holds_only_the_licence_is_dropped_and_counted(build):
    markers = [f"*** {end} OF THE PROJECT GUTENBERG EBOOK A SONG ***" for end in ("START", "END")]
    text_of(900001).write_text("\n\n".join([*markers, "The licence."]))
    rows, about = build("gutenberg")
    assert len(rows) == 69 and about.facts["dropped"]["licence_only"] == 1


@pytest.mark.parametrize(("path", "banned"), [("/cache/epub/900005/pg900005.txt", True), ("/api", False)])
def test_only_gutenbergs_refusal_tells_of_its_ban(server, upstream, path, banned):
    server.faults[path].append(answer(403))
    with pytest.raises(WordlabError, match="403") as raised:
        upstream()
    assert ("Gutenberg blocks" in str(raised.value)) == banned


def test_a_temporary_experiment_finds_a_manifest_that_is_not_committed(build, workspace, monkeypatch):
    rows, _ = build("gutenberg", limit=10)
    OVERRIDES.parent.mkdir(parents=True)
    shutil.copy("raw/manifest.json", "data/overrides/books.json")
    Path("copy").mkdir()
    monkeypatch.chdir("copy")
    monkeypatch.setenv("DVC_ROOT", str(workspace))
    assert build("gutenberg", manifest="data/overrides/books.json")[0] == rows


@pytest.mark.slow
def test_a_book_that_is_gone_is_counted_and_named(server, upstream, capsys):
    del server.files["/cache/epub/900005/pg900005.txt"]
    rows, about = upstream()
    assert len(rows) == 69 and about.facts["gone"] == [900005] and about.facts["dropped"]["gone"] == 1
    assert "900005 'The " in capsys.readouterr().err


def test_a_host_that_has_lost_its_books_stops_the_stage_early(server, upstream):
    server.files = {path: content for path, content in server.files.items() if not path.endswith(".txt")}
    with pytest.raises(WordlabError, match="900001, 900002, 900003 are missing.*max_gone"):
        upstream()
    assert not Path("raw").exists()


@pytest.mark.slow
@pytest.mark.parametrize("faults", [[answer(403)], [answer(503)] * 4, [answer(200)] * 4], ids=["403", "503", "page"])
def test_a_failing_service_stops_the_stage_and_the_next_run_resumes(server, upstream, faults):
    server.faults["/cache/epub/900005/pg900005.txt"].extend(faults)
    with pytest.raises(WordlabError, match="pg900005.txt"):
        upstream()
    assert not Path("raw").exists()
    assert len(upstream()[0]) == 70
    assert len(server.requests) == 72 + len(faults)


def test_a_manifest_rebuilds_the_selection_and_names_what_changed(build, capsys):
    rows, _ = build("gutenberg", limit=10)
    shutil.copy("raw/manifest.json", "kept.json")
    shutil.rmtree("mirror/gutenberg/cache/epub/feeds")
    Path("mirror/gutenberg/authors.csv").unlink()
    assert build("gutenberg", manifest="kept.json")[0] == rows
    text_of(rows[0]["id"]).write_text("Corrected.")
    text_of(rows[1]["id"]).unlink()
    again, about = build("gutenberg", manifest="kept.json")
    assert again[1:] == rows[2:]
    assert (about.facts["changed"], about.facts["gone"]) == ([int(rows[0]["id"])], [int(rows[1]["id"])])
    assert f"changed since the manifest was written (1):\n  {rows[0]['id']}" in capsys.readouterr().err


@pytest.mark.parametrize("content", [None, "not json", '{"books": [{"id": "../x"}]}'])
def test_a_bad_manifest_is_named(build, content):
    if content:
        Path("kept.json").write_text(content)
    with pytest.raises(WordlabError, match="kept.json is not a books manifest"):
        build("gutenberg", manifest="kept.json")


@pytest.mark.slow
@pytest.mark.parametrize("manifest", [None, "kept.json"])
def test_overrides_have_the_last_word(build, manifest):
    rows, _ = build("gutenberg")
    shutil.copy("raw/manifest.json", "kept.json")
    moved, removed = rows[0], rows[-1]
    override(f"{link(moved)},American,emigrated", f"{link(removed)},neither")
    written = OVERRIDES.read_bytes()
    rows, about = build("gutenberg", manifest=manifest)
    assert {tuple(row["labels"]) for row in rows if row["group"] == moved["group"]} == {("american",)}
    assert removed["group"] not in {row["group"] for row in rows}
    assert about.facts["matched"] == Counter((*row["labels"], "both")[0] for row in rows)
    assert OVERRIDES.read_bytes() == written


def test_an_override_can_add_an_author_and_warns_of_a_stranger(build, capsys):
    override("en.wikipedia.org/wiki/Ulla_Nemo_(invented),british", "en.wikipedia.org/wiki/Misspelt,british")
    text_of(900076).parent.mkdir()
    text_of(900076).write_text("A story.")
    assert build("gutenberg")[0][-1]["group"] == "Ulla Nemo (invented)"
    warnings = capsys.readouterr().err
    assert "'Misspelt'" in warnings and "Ulla" not in warnings


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["en.wikipedia.org/wiki/A,britsh"], "Did you mean 'british'"),
        (["Jane Austen,british"], "is not a link"),
        (["en.wikipedia.org/wiki/A,british", "en.wikipedia.org/wiki/a,both"], "listed twice"),
        (["en.wikipedia.org/wiki/A,_Jr.,british,note"], "line 2.*quotation marks"),
    ],
)
def test_a_bad_override_is_named(build, lines, message):
    override(*lines)
    with pytest.raises(WordlabError, match=message):
        build("gutenberg")


def test_a_stray_byte_is_recorded(build):
    text_of(900001).write_bytes(b"caf\xe9")
    assert build("gutenberg")[1].facts["not_utf8"] == [900001]


def test_a_book_past_the_limit_is_refused(build, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 2 * limits.MB)
    text_of(900001).write_bytes(b"a " * 1_500_000)
    with pytest.raises(WordlabError, match="Book 900001 holds 3 MB"):
        build("gutenberg")
