"""Mail, web pages, and folders that hold several kinds of file."""

import mailbox
from email.message import EmailMessage

import pytest

from wordlab.corpora.own.forms.web_pages import visible_text
from wordlab.corpora.own.opening import implied_columns
from wordlab.runtime.errors import WordlabError

BODY = "Le colis est abîmé.\nFrom now on, call first."
TEXT = f"Réclamation\n\n{BODY}"


def mail(body=BODY, **content):
    message = EmailMessage()
    message["Subject"], message["From"] = "Réclamation", "ann@example.org"
    message["Date"] = "Mon, 04 Mar 2024 10:00:00 +0000"
    message.set_content(body, **content)
    return message


def with_page_and_attachment():
    message = mail()
    message.add_alternative("<p>Other words</p>", subtype="html")
    message.add_attachment("Not this", filename="notes.txt")
    return message


MAILS = {
    "8bit": mail(cte="8bit").as_bytes(),
    "base64": mail(cte="base64").as_bytes(),
    "quoted-printable": mail(cte="quoted-printable", charset="latin-1").as_bytes(),
    "page": mail("<p>Le colis est ab&icirc;mé.<br>From now on, call first.</p>", subtype="html").as_bytes(),
    "parts": with_page_and_attachment().as_bytes(),
    "no character set": f"From: a@[broken\r\nSubject: Réclamation\r\n\r\n{BODY}".encode(),
}


@pytest.mark.parametrize("kind", MAILS)
def test_a_mail_is_its_subject_and_its_decoded_body(opened, save, kind):
    assert opened("one.eml", MAILS[kind], "text")[0] == [[TEXT]]
    assert opened(save("inbox/late/1.eml", MAILS[kind]).parents[1], None)[0] == [[TEXT, "late"]]


def test_a_mailbox_has_a_row_for_each_mail(opened, tmp_path):
    box = mailbox.mbox(tmp_path / "inbox.mbox")
    for content in MAILS.values():
        box.add(content)
    box.close()
    rows, _ = opened(tmp_path / "inbox.mbox", None, "text", "from", "date")
    assert [row[0] for row in rows] == [TEXT] * len(MAILS)
    assert rows[0][1:] == ["ann@example.org", "Mon, 04 Mar 2024 10:00:00 +0000"]


@pytest.mark.parametrize("name", ["Inbox", "Inbox.mbox/mbox"])
def test_a_mailbox_needs_no_suffix(opened, save, tmp_path, name):
    save(name, "From - Mon Jan  1 00:00:00 2024\nSubject: Late\n\nWhere is it?\n\n" * 3)
    save("Inbox.mbox/table_of_contents", b"\0\xbb")
    assert opened(tmp_path / name.partition("/")[0], None, "text")[0] == [["Late\n\nWhere is it?"]] * 3


def test_every_part_that_a_mail_shows_is_read(opened):
    around_a_picture, blank_beside_a_page = mail("Hello,"), mail("")
    around_a_picture.add_attachment(b"x", maintype="image", subtype="png", disposition="inline")
    around_a_picture.add_attachment("it broke", disposition="inline")
    blank_beside_a_page.add_alternative("<p>it broke</p>", subtype="html")
    assert opened("1.eml", around_a_picture.as_bytes(), "text")[0] == [["Réclamation\n\nHello,\n\nit broke"]]
    assert opened("2.eml", blank_beside_a_page.as_bytes(), "text")[0] == [["Réclamation\n\nit broke"]]


@pytest.mark.parametrize(("named", "used", "text"), [("iso-8859-1", "cp1252", "I’d 5 €"), ("gb2312", "gbk", "發票")])
def test_a_mail_may_use_more_characters_than_the_set_that_it_names(opened, named, used, text):
    assert opened("1.eml", f"Content-Type: text/plain; charset={named}\n\n{text}".encode(used), "text")[0] == [[text]]


@pytest.mark.parametrize(("parts", "implied"), [("train val test", ["label", "split"]), ("train dev", ["label"])])
def test_the_parts_of_a_split_are_never_the_classes(opened, save, tmp_path, parts, implied):
    for part in parts.split():
        save(f"set/{part}/good/1.txt", "fine")
    assert implied_columns(tmp_path / "set") == implied
    assert opened(tmp_path / "set", None)[0] == [["fine", "good"]] * len(parts.split())


def test_a_folder_of_both_tables_and_documents_stops_the_reading(opened, save):
    save("mixed/a.csv", "text\none\n")
    with pytest.raises(WordlabError, match=r"such as a\.csv, and documents, such as notes\.txt.*--metadata"):
        opened(save("mixed/notes.txt", "exported on Monday").parent, None, "text")


def test_a_page_gives_what_a_browser_shows():
    page = """<html><head><title>Hi</title><style>p {margin:0}</style><script>if (a<b) go()</script></head>
    <body><!-- no --><p>Fish &amp; <b>ch</b>ips
    today</p><![if !supportLists]><table><tr><td>one</td><td>2 < 3</td></tr></table><![endif]><![odd]>"""
    assert visible_text(page) == "Hi\nFish & chips today\none\n2 < 3"


def test_the_kinds_of_file_left_out_are_named_with_a_way_to_convert_them(opened, save):
    for name in ("a.pdf", "b.pdf", "c.docx", "secret.png"):
        save(f"docs/x/{name}", b"\x81")
    save("docs/x/page.HTML", "<p>one</p>")
    rows, notes = opened(save("docs/y/plain", "<p>two").parents[1], None)
    assert rows == [["one", "x"], ["<p>two", "y"]]
    assert "left out: 1 .docx, 2 .pdf, 1 .png." in notes
    assert "pdftotext" in notes and "soffice" in notes and "secret" not in notes


def test_a_folder_of_nothing_but_pdfs_says_how_to_convert_them(opened, save):
    with pytest.raises(WordlabError, match=r"only these files: 1 \.pdf.*pdftotext"):
        opened(save("docs/a.pdf", b"%PDF").parent, None, "text")
