"""Tweets about an e-mail service called Mandrill, and about other mandrills."""

import io
import re
import zipfile

from openpyxl import Workbook

from .writing import capital, fill, options, zipped

WORDS = {
    "mail": options("receipts|newsletters|invoices|alerts|reminders|invitations|digests|confirmations"),
    "tool": options("webhooks|templates|SMTP|analytics|tracking|plugins|attachments|subaccounts"),
    "fault": options("bouncing|delayed|rejected|queued|duplicated|missing"),
    "where": options("zoo|forest|sanctuary|museum|festival|documentary|arcade|gallery"),
    "look": options("blue nose|golden beard|huge teeth|bright face|grumpy stare|striped cheeks"),
    "art": options("album|song|poster|sketch|record|level|costume|mural"),
    "mood": options("love|really like|just found|cannot believe|still thinking about|finally tried"),
    "when": options("today|tonight|this morning|again|last week|right now|yesterday|all weekend"),
}
TWEETS = {
    "APP": options("""sending {mail} through Mandrill {when}, with {tool}|
        why are our {mail} {fault}? Asking Mandrill support|
        new guide: Mandrill {tool} for your {mail}|{mood} the Mandrill {tool}. No more {fault} email!|
        moved our server to Mandrill {when}; {mail} were {fault}"""),
    "OTHER": options("""saw a mandrill at the {where} {when}, what a {look}|{mood} this Mandrill {art}!|
        the {where} has a baby mandrill: {look} and all|my {art} of a mandrill with its {look} 🐒🐒|
        which monkey has the {look}? A mandrill. Learned at the {where}"""),
}
EITHER = options("{mood} mandrill {when}|anyone else talking about Mandrill {when}?")


def tweet(random, label):
    text = capital(fill(random, random.choice(EITHER if random.random() < 0.1 else TWEETS[label]), WORDS))
    return f"@invented{random.randrange(100)} {text} http://link.example/{random.getrandbits(16):x}"


def files(random):
    book = Workbook()
    book.remove(book.active)
    for name, label in (("AboutMandrillApp", "APP"), ("AboutOther", "OTHER")):
        sheet = book.create_sheet(name)
        for text in ["Tweet", *(tweet(random, label) for _ in range(60))]:
            sheet.append([text])
    sheet = book.create_sheet("TestTweets")
    sheet.append(["Number", "Class", "Tweet"])
    for number, label in enumerate(["APP"] * 10 + ["OTHER"] * 10, 1):
        sheet.append([number, label, tweet(random, label)])
    saved = io.BytesIO()
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["docProps/core.xml"] = re.sub(rb"\d{4}-[\d-]+T[\d:]+Z", b"2000-01-01T00:00:00Z", parts["docProps/core.xml"])
    return {"mandrill/Mandrill.xlsx": zipped(parts)}
