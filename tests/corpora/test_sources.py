"""The readers other than Gutenberg's, on tiny files in upstream's formats."""

import hashlib
import zipfile
from pathlib import Path

import openpyxl
import pytest
from requests.adapters import HTTPAdapter
from sklearn.datasets import _twenty_newsgroups as reference

from tests.support.archives import write_tar, write_zip
from tests.support.server import answer
from wordlab.corpora.fetching.fetcher import Fetcher, File, Origin
from wordlab.corpora.sources import newsgroups
from wordlab.corpora.sources.toxic import LABELS
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json

GROUPS = ["alt.atheism", "comp.graphics", "sci.med", "talk.religion.misc"]
STRIP = ["headers", "footers", "quotes"]


def put(name, content):
    path = Path("mirror", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.fixture
def posts(workspace):
    files = {
        f"20news-bydate-{split}/{group}/{number}": f"From: a\n\n> no\ncafé {group} {number}\n--\nme".encode("latin-1")
        for split, numbers in (("test", range(104, 101, -1)), ("train", range(97, 102)))
        for group in GROUPS
        for number in numbers
    }
    write_tar(Path("mirror/newsgroups/20news-bydate.tar.gz"), files)
    return files


def test_toxic_test_labels_are_joined_by_id_and_unscored_rows_dropped(build):
    put(
        "toxic/train.csv",
        f'id,comment_text,{",".join(LABELS)}\n007,"two\nlines ""q""",1,0,0,0,1,0\n1e5,NA,0,0,0,0,0,0\n',
    )
    put("toxic/test.csv", "id,comment_text\na,first\nb,second\nc,third\n")
    put("toxic/test_labels.csv", f"id,{','.join(LABELS)}\nb,0,0,0,1,0,0\na,-1,-1,-1,-1,-1,-1\n")
    rows, about = build("toxic")
    assert columns(rows, "id", "text", "labels", "split") == [
        ("007", 'two\nlines "q"', ["toxic", "insult"], "train"),
        ("1e5", "NA", [], "train"),
        ("b", "second", ["threat"], "test"),
    ]
    assert about.facts["dropped"] == {"unscored": 1, "not_in_test_labels": 1}
    assert about.multilabel and about.offensive and about.origin == "subset"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<html>", "no column 'id'"),
        (b'HEAD\n1,"cut short', "near line 2"),
        (b"HEAD\n1,text,0,0", "4 fields"),
        (b"HEAD\n1,caf\xe9,0,0,0,0,0,0", "UTF-8"),
        (b"HEAD\n1,text,2,0,0,0,0,0", "label '2'"),
    ],
)
def test_a_bad_table_is_named_and_leaves_no_corpus(build, mirror, content, message):
    put("toxic/train.csv", content.replace(b"HEAD", ",".join(["id", "comment_text", *LABELS]).encode()))
    with pytest.raises(WordlabError, match=f"train.csv.*{message}"):
        build("toxic")
    assert not Path("corpus").exists()


@pytest.mark.slow
def test_a_50_mb_comment_passes_whole(build, mirror):
    text = "wo\0d " * 10_000_000
    put("toxic/train.csv", f"id,comment_text,{','.join(LABELS)}\n1,{text},0,0,0,0,0,0\n")
    assert len(build("toxic")[0][0]["text"]) == len(text)


def test_posts_keep_their_split_and_article_number(build, posts):
    rows, about = build("newsgroups", STRIP)
    assert len({row["id"] for row in rows}) == len(posts) and about.classes == GROUPS
    assert columns(rows, "text", "split", "order")[0] == ("café alt.atheism 100", "train", 100)
    assert about.cleaning == dict.fromkeys(STRIP, True)


@pytest.mark.parametrize("seed", [0, 7])
def test_shuffled_posts_are_in_scikit_learns_order(build, posts, workspace, monkeypatch, seed):
    copy = write_tar(workspace / "copy.tar.gz", posts)
    monkeypatch.setattr(reference, "_fetch_remote", lambda *_, **__: copy)
    expected = reference.fetch_20newsgroups(
        data_home=workspace / "home", subset="all", categories=GROUPS[1:], remove=tuple(STRIP), random_state=seed
    )
    rows, _ = build("newsgroups", STRIP, groups=GROUPS[1:], split=False, shuffle=True, seed=seed)
    assert columns(rows, "text", "split") == [(text, None) for text in expected.data]


def test_an_unknown_group_is_named(build, posts):
    with pytest.raises(WordlabError, match="Did you mean 'sci.med'"):
        build("newsgroups", groups=["sci.mad"])


def test_a_limit_keeps_a_seeded_sample_in_order(build, posts):
    whole, (some, about) = build("newsgroups")[0], build("newsgroups", limit=10)
    assert len(some) == 10 and some == [row for row in whole if row in some] != whole[:10]
    assert "A seeded sample of 10 of 32 documents." in about.notes
    assert some != build("newsgroups", limit=10, seed=1)[0]
    assert build("newsgroups", limit=99)[0] == whole


def test_an_archive_without_documents_is_an_error(build):
    write_tar(Path("mirror/newsgroups/20news-bydate.tar.gz"), {"README": b"hello"})
    with pytest.raises(WordlabError, match="no documents"):
        build("newsgroups")


def test_imdb_skips_unlabelled_reviews_and_passes_on_sentiwordnet(build):
    names = ["test/pos/0_9", "train/neg/10_1", "train/neg/9_2", "train/unsup/0_0", "train/urls_pos"]
    write_tar(
        Path("mirror/sentiment/aclImdb_v1.tar.gz"), {f"aclImdb/{name}.txt": "é<br />b".encode() for name in names}
    )
    put("sentiwordnet/sentiwordnet.zip", "lexicon")
    rows, _ = build("imdb", ["html_breaks"])
    assert columns(rows, "split", "labels", "order", "text") == [
        ("train", ["negative"], 9, "é\nb"),
        ("train", ["negative"], 10, "é\nb"),
        ("test", ["positive"], 0, "é\nb"),
    ]
    assert Path("corpus/side_files/sentiwordnet.zip").read_text() == "lexicon"


def test_nsmc_quotation_marks_are_unescaped_twice(build):
    put("nsmc/ratings_train.txt", 'id\tdocument\tlabel\n1\t"""참 """"좋은"""" 영화"""\t1\n2\t\t0\n')
    put("nsmc/ratings_test.txt", 'id\tdocument\tlabel\n3\t"열린 따옴표\t0\n')
    rows, about = build("nsmc")
    assert columns(rows, "text", "labels") == [
        ('참 "좋은" 영화', ["positive"]),
        ("", ["negative"]),
        ('"열린 따옴표', ["negative"]),
    ]
    assert about.facts["empty_documents"] == 1


def test_opinions_are_labelled_by_a_word_of_their_name(build):
    files = {
        "topics/room_inn.txt.data": b"caf\xe9\r\n",
        "topics/dinner_car.txt.data": b"b",
        "examples/x.txt.data": b"c",
    }
    write_zip(Path("mirror/opinosis/OpinosisDataset1.0_0.zip"), files)
    rows, _ = build("opinosis", classes={"hotels": ["inn"], "cars": ["car"]})
    assert columns(rows, "id", "labels", "text") == [("dinner_car", ["cars"], "b"), ("room_inn", ["hotels"], "café\n")]
    with pytest.raises(WordlabError, match="dinner_car.*`classes`"):
        build("opinosis", classes={"hotels": ["inn"]})


def test_tweets_carry_the_workbooks_sums(build, mirror):
    path = mirror / "mandrill/Mandrill.xlsx"
    book = openpyxl.load_workbook(path)
    book["TestTweets"]["C3"] = " Two  spaces "
    sums = book.create_sheet("TestPredictions")
    sums["A26"], sums["C26"], sums["A49"], sums["C49"] = 2, -1.5, 2, -2.5
    book.save(path)
    tests = [row for row in build("mandrill")[0] if row["split"] == "test"]
    assert columns(tests, "text", "workbook_app", "workbook_other")[1] == (" Two  spaces ", -1.5, -2.5)
    assert tests[0]["workbook_app"] is None


def test_a_workbook_with_xml_entities_is_refused(build, mirror):
    path, sheet = mirror / "mandrill/Mandrill.xlsx", "xl/worksheets/sheet1.xml"
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[sheet] = parts[sheet].replace(b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet', 1)
    write_zip(path, parts)
    with pytest.raises(WordlabError, match="is not a workbook"):
        build("mandrill")


def test_sentiment_sets_are_split_on_line_feeds_alone(build, posts):
    folder = Path("mirror/sentiment")
    write_tar(folder / "rt-polaritydata.tar.gz", {"d/rt-polarity.pos": b"a \x85 b \n", "d/rt-polarity.neg": b"c\n"})
    write_tar(folder / "rotten_imdb.tar.gz", {"quote.tok.gt9.5000": b"d\n", "plot.tok.gt9.5000": b"e\n"})
    write_tar(folder / "review_polarity.tar.gz", {"txt_sentoken/pos/cv000_1.txt": b"f\ng", "README": b""})
    put("sentiment/mpqa.all", "0 h i\n1 \n")
    put("sentiment/custrev.all", "1 j\n")
    rows, about = build("sentiment")
    assert columns(rows, "set", "labels", "text")[:9] == [
        ("RT-s", ["negative"], "c"),
        ("RT-s", ["positive"], "a … b"),
        ("MPQA", ["negative"], "h i"),
        ("MPQA", ["positive"], ""),
        ("CR", ["positive"], "j"),
        ("Subj", ["objective"], "e"),
        ("Subj", ["subjective"], "d"),
        ("RT-2k", ["positive"], "f\ng"),
        ("AthR", ["alt.atheism"], "> no\ncafé alt.atheism 100\n--\nme"),
    ]
    assert about.facts["sets"]["AthR"]["documents"] == 16


def test_a_mirror_at_a_url_gives_the_same_bytes_as_a_folder(build, mirror, server):
    def outputs():
        return {path: path.read_bytes() for folder in ("raw", "corpus") for path in Path(folder).iterdir()}

    server.serve_folder(mirror)
    build("toxic")
    from_folder = outputs()
    build("toxic", mirror=f"{server.url}/")
    assert outputs() == from_folder
    recorded = read_json(Path("raw/manifest.json"))["files"]["train.csv"]["sha256"]
    assert recorded == hashlib.sha256((mirror / "toxic/train.csv").read_bytes()).hexdigest()


@pytest.mark.slow
@pytest.mark.parametrize(
    "reader", ["gutenberg", "toxic", "mandrill", "nsmc", "opinosis", "newsgroups", "imdb", "sentiment"]
)
def test_a_mirror_is_all_that_is_asked_even_for_a_file_that_it_lacks(build, mirror, server, monkeypatch, reader):
    send = HTTPAdapter.send

    def to_the_mirror_only(adapter, request, **options):
        assert request.url.startswith(f"{server.url}/")  # before anything is sent
        return send(adapter, request, **options)

    monkeypatch.setattr(HTTPAdapter, "send", to_the_mirror_only)
    server.serve_folder(mirror)
    del server.files["/gutenberg/cache/epub/900005/pg900005.txt"]
    (mirror / "gutenberg/cache/epub/900005/pg900005.txt").unlink()
    if reader in ("newsgroups", "imdb", "sentiment"):
        with pytest.raises(WordlabError, match=f"{server.url}/.* is not there"):
            build(reader, mirror=server.url)
        return
    classes = {"all": ["hotel", "inn", "sedan", "wagon", "reader", "player", "netbook"]}
    settings = {"classes": classes} if reader == "opinosis" else {}
    from_folder = build(reader, **settings)
    assert not server.requests
    assert build(reader, mirror=server.url, **settings) == from_folder


def test_a_pinned_checksum_binds_upstream_only(server, workspace):
    server.files["/a.txt"] = b"repacked"
    file = File("a.txt", f"{server.url}/a.txt", "0" * 64)
    with pytest.raises(WordlabError, match="checksum"):
        Fetcher(workspace).take(file)
    assert Fetcher(workspace, Origin(mirror=server.url)).locate(file).read_bytes() == b"repacked"


def test_newsgroups_come_from_a_later_address_when_the_first_refuses(server, workspace):
    server.faults["/first"].append(answer(403))
    server.files["/second"] = b"posts"
    assert "api.figshare.com" in newsgroups.ARCHIVE.other_urls[0] and newsgroups.ARCHIVE.sha256
    file = File("a.txt", f"{server.url}/first", hashlib.sha256(b"posts").hexdigest(), (f"{server.url}/second",))
    assert Fetcher(workspace).locate(file).read_bytes() == b"posts"


def test_a_relative_mirror_is_found_from_a_queued_experiment(build, mirror, workspace, monkeypatch):
    monkeypatch.setenv("DVC_ROOT", str(workspace))
    monkeypatch.chdir(mirror / "toxic")
    assert len(build("nsmc")[0]) == 800


def test_a_missing_mirror_or_file_is_named(build):
    with pytest.raises(WordlabError, match="mirror is not a folder"):
        build("nsmc")
    Path("mirror").mkdir()
    with pytest.raises(WordlabError, match="has no nsmc/ratings_train.txt.*https://"):
        build("nsmc")
