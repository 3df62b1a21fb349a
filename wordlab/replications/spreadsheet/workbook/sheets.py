"""The workbook's sheets. Tokens are compared with EXACT, which knows no wildcards and keeps case apart."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openpyxl.utils import get_column_letter as letter

from wordlab.features.stop_words import stop_list
from wordlab.replications.spreadsheet.naive_bayes import CLOSE_MARGIN
from wordlab.replications.spreadsheet.workbook.alphabet import ALONE, BREAK, JOIN, SheetAlphabet, alphabet_of
from wordlab.replications.spreadsheet.workbook.bayes import Bayes
from wordlab.replications.spreadsheet.workbook.cells import Formula, Heading, InputCell, Sheet, headings, write_workbook

MAX_CHARACTERS = 3000
MAX_WORDS = 600
FIRST_SCORE_ROW = 9  # of the Classify sheet
TOO_LONG = f"Too long: the sheet reads {MAX_CHARACTERS} characters or {MAX_WORDS} words"
Rows = Iterator[list[Any]]


def export(bayes: Bayes, text: str, path: Path) -> None:
    """Write the workbook, with `text` in the cell to be classified."""
    alphabet, classes = alphabet_of(bayes.view.tokens), len(bayes.classes)
    stop_words = sorted(stop_list(bayes.view.stop_words, bayes.view))
    runs = zip(alphabet.starts, alphabet.roles, strict=True)
    sheets = [
        Sheet("Classify", _classify(bayes, text), [24, 70, 14, 14], None, {2: 120}),
        Sheet("Tokens", _tokens(bayes), [28, 10, *[22] * 2 * classes], "B2"),
        Sheet("Classes", _classes(bayes), [28, *[18] * 7]),
        Sheet("Scoring", _scoring(bayes), [28, *[14] * 4, *[22] * classes], "B2"),
        Sheet("Words", _words(), [10, 28]),
        Sheet("Characters", _characters(bayes, alphabet), [10, 12, 8, 28, 10, 14]),
        Sheet("Alphabet", [headings("from code point", "role: 0 breaks, 1 joins, 2 stands alone"), *runs], [18, 40]),
    ]
    last_slot = 1 + len(_sizes(bayes)) * MAX_WORDS
    names = {
        "typed": "Classify!$B$2",
        "scores": f"Classify!$D${FIRST_SCORE_ROW}:$D${FIRST_SCORE_ROW + classes - 1}",
        "labels": f"Classes!$A$2:$A${classes + 1}",
        "documents": f"Classes!$B$2:$B${classes + 1}",
        "smoothing": f"Classes!$B${classes + 3}",
        "slope": f"Classes!$B${classes + 4}",
        "margin": f"Classes!$B${classes + 5}",
        "tokens": _column("Tokens", 1, len(bayes.terms)),
        "idfs": _column("Tokens", 2, len(bayes.terms)),
        "places": f"Scoring!$B$2:$B${last_slot}",
        "weights": f"Scoring!$D$2:$D${last_slot}",
        "size": f"Scoring!$D${last_slot + 1}",
        "prepared": "Characters!$D$2",
        "word_count": f"Characters!$F${MAX_CHARACTERS + 2}",
        "run_starts": _column("Alphabet", 1, len(alphabet.starts)),
        "run_roles": _column("Alphabet", 2, len(alphabet.starts)),
    }
    if stop_words:
        sheets.append(Sheet("Stop", [headings("stop word"), *([word] for word in stop_words)], [20]))
        names["stop_words"] = _column("Stop", 1, len(stop_words))
    write_workbook(path, sheets, names)


def _column(sheet: str, column: int, rows: int) -> str:
    """The cells under a heading."""
    return f"{sheet}!${letter(column)}$2:${letter(column)}${rows + 1}"


def _sizes(bayes: Bayes) -> range:
    return range(bayes.view.ngrams[0], bayes.view.ngrams[1] + 1)


def _classify(bayes: Bayes, text: str) -> Rows:
    too_long = f"OR(LEN(prepared)>{MAX_CHARACTERS},word_count>{MAX_WORDS})"
    yield [Heading(bayes.title)]
    yield [Heading("Type a text"), InputCell(text)]
    yield [Heading("Class"), Formula(f'IF({too_long},"{TOO_LONG}",INDEX(labels,MATCH(MAX(scores),scores,0)))')]
    yield [Heading("Close call"), Formula(f'IF({too_long},"",IF(MAX(scores)-LARGE(scores,2)<margin,"yes","no"))')]
    yield []
    yield [" ".join(bayes.remarks)] if bayes.remarks else []
    yield []
    yield headings("class", "sum over the text's terms", "log prior", "score")
    for number, name in enumerate(bayes.classes):
        row, parts = FIRST_SCORE_ROW + number, _column("Scoring", 6 + number, len(_sizes(bayes)) * MAX_WORDS)
        score = f"slope*(B{row}+C{row})+Classes!H{number + 2}"
        yield [name, Formula(f"SUM({parts})"), Formula(f"Classes!F{number + 2}"), Formula(score)]


def _tokens(bayes: Bayes) -> Rows:
    """Counts are values; each log probability is a formula of them."""
    candidate, classes = bayes.candidate, range(len(bayes.classes))
    raw = (candidate.tf, candidate.idf, candidate.norm) == ("count", "none", "none")
    complement = candidate.kind == "complement_nb"
    yield headings(
        "token",
        "idf",
        *(f"{'count' if raw else 'weighted count'}: {name}" for name in bayes.classes),
        *(f"{'-ln P outside' if complement else 'ln P'}: {name}" for name in bayes.classes),
    )
    pattern = "LN(({count}+smoothing)/{total})"
    if complement:
        pattern = "-LN((SUM(C{row}:{last}{row})-{count}+smoothing)/{total})"
    last = letter(2 + len(classes))
    for row, (term, idf, counts) in enumerate(zip(bayes.terms, bayes.idf.tolist(), bayes.counts, strict=True), 2):
        logs = (
            pattern.format(row=row, last=last, count=f"{letter(3 + n)}{row}", total=f"Classes!$E${n + 2}")
            for n in classes
        )
        yield [term, idf, *counts.tolist(), *map(Formula, logs)]


def _classes(bayes: Bayes) -> Rows:
    kind, terms = bayes.candidate.kind, len(bayes.terms)
    yield headings(
        "class", "texts", "tokens seen", "total count", "smoothed total", "log prior", "unseen token", "shift"
    )
    for number, name in enumerate(bayes.classes):
        row, counts = number + 2, _column("Tokens", 3 + number, terms)
        smoothed = {
            "spreadsheet_nb": f"IF(C{row}>0,D{row}+smoothing*C{row},MAX(1,SUMPRODUCT(MAX({_seen_totals(bayes)}))))",
            "multinomial_nb": f"D{row}+smoothing*ROWS(tokens)",
            "complement_nb": f"SUM({_column('Classes', 4, len(bayes.classes))})-D{row}+smoothing*ROWS(tokens)",
        }[kind]
        yield [
            name,
            int(bayes.documents[number]),
            Formula(f'COUNTIF({counts},">0")'),
            Formula(f"SUM({counts})"),
            Formula(smoothed),
            Formula(f"LN(MAX(B{row},0.5)/SUM(documents))") if kind == "multinomial_nb" else 0,
            Formula(f"LN(1/E{row})") if kind == "spreadsheet_nb" else 0,
            float(bayes.shifts[number]),
        ]
    yield []
    yield [Heading("smoothing"), 1 if kind == "spreadsheet_nb" else bayes.candidate.alpha]
    yield [Heading("slope"), bayes.slope, "The slope and the shifts calibrate a tuned model; a recipe has 1 and 0."]
    yield [Heading("close-call margin"), CLOSE_MARGIN]


def _seen_totals(bayes: Bayes) -> str:
    """Every class's smoothed total. As in SpreadsheetNB, a class without tokens takes the largest."""
    return f"{_column('Classes', 4, len(bayes.classes))}+smoothing*{_column('Classes', 3, len(bayes.classes))}"


def _scoring(bayes: Bayes) -> Rows:
    """A row for each term of the typed text. A repeated term has all its weight in its first row."""
    candidate, classes = bayes.candidate, len(bayes.classes)
    yield headings("term", "place in Tokens", "occurrences", "tf x idf", "normalised", *bayes.classes)
    slots = ((size, start) for size in _sizes(bayes) for start in range(1, MAX_WORDS + 1))
    for row, (size, start) in enumerate(slots, 2):
        words = '&" "&'.join(f"Words!B{start + 1 + step}" for step in range(size))
        tf = {"count": f"C{row}", "log": f"(1+LN(C{row}))", "binary": "1"}[candidate.tf]
        cells = [
            f'IF(word_count<{start + size - 1},"",{words})',
            f"IF(LEN(A{row})=0,0,SUMPRODUCT(EXACT(A{row},tokens)*(ROW(tokens)-1)))",
            f"IF(B{row}=0,0,COUNTIF(places,B{row}))",
            f"IF(B{row}=0,0,IF(MATCH(B{row},places,0)={row - 1},{tf}*INDEX(idfs,B{row}),0))",
            f"IF(size=0,0,D{row}/size)",
        ]
        for number in range(classes):
            logs = _column("Tokens", 3 + classes + number, len(bayes.terms))
            unseen = f"IF(LEN(A{row})=0,0,Classes!$G${number + 2})"
            cells.append(f"IF(B{row}=0,{unseen},E{row}*INDEX({logs},B{row}))")
        yield [*map(Formula, cells)]
    norm = {"l2": "SQRT(SUMSQ(weights))", "l1": "SUM(weights)", "none": "1"}[candidate.norm]
    yield [None, None, Heading("norm"), Formula(norm)]


def _words() -> Rows:
    pieces, numbers = (f"Characters!${column}$3:${column}${MAX_CHARACTERS + 2}" for column in "DF")
    yield headings("number", "word")
    for number in range(1, MAX_WORDS + 1):
        cell = f"A{number + 1}"
        yield [number, Formula(f'IF({cell}>word_count,"",INDEX({pieces},MATCH({cell},{numbers},0)))')]


def _characters(bayes: Bayes, alphabet: SheetAlphabet) -> Rows:
    """Splits the typed text a character at a time, since formulas have no regular expressions."""
    view = bayes.view
    prepared = "LOWER(typed)" if view.lowercase else 'typed&""'
    if view.tokens == "spreadsheet":
        prepared = f'SUBSTITUTE(SUBSTITUTE({prepared},". "," "),": "," ")'
    yield headings("position", "character", "role", "word so far", "length", "words so far")
    yield [None, None, BREAK, Formula(prepared), 0, 0]
    for row in range(3, MAX_CHARACTERS + 3):
        point = f"_xlfn.UNICODE(B{row})"
        continues = f"AND(C{row}={JOIN},C{row - 1}={JOIN})"
        # The workbook's rule measures in UTF-16 units. Excel cuts an emoji in two, and UNICODE refuses the halves.
        units = f"IF(IFERROR({point},0)>65535,2,1)" if view.tokens == "spreadsheet" else "1"
        ends = f"AND(E{row}>={alphabet.shortest},OR(C{row}={ALONE},C{row + 1}<>{JOIN}))"
        counted = f"1-SUMPRODUCT(--EXACT(D{row},stop_words))" if view.stop_words else "1"
        cells = [
            f"MID(prepared,A{row},1)",
            f"IF(LEN(B{row})=0,{BREAK},IFERROR(LOOKUP({point},run_starts,run_roles),{alphabet.emoji_role}))",
            f'IF(C{row}={BREAK},"",IF({continues},D{row - 1},"")&B{row})',
            f"IF(C{row}={BREAK},0,IF({continues},E{row - 1},0)+{units})",
            f"F{row - 1}+IF({ends},{counted},0)",
        ]
        yield [row - 2, *map(Formula, cells)]
