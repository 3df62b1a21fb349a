"""wordlab explain"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wordlab.cli import options
from wordlab.cli.trust import AllowCode
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.rounding import places_for
from wordlab.runtime.terminal import printable, remark

if TYPE_CHECKING:
    from wordlab.model.explain import Explanation

BAR_WIDTH = 20
DECLINED = "none, since the model is not sure enough to keep its min_accuracy"


def _names_a_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:  # too long to be a path
        return False


def _document(text: str, encoding: str | None) -> str:
    from wordlab.corpora.own.decoding import read_document
    from wordlab.runtime.surrogates import without_surrogates

    if text == "-":
        return read_document(sys.stdin.buffer, "standard input", encoding)
    if not _names_a_file(text):
        if re.fullmatch(r"\S+\.(txt|md|eml|csv)", text, re.IGNORECASE):
            remark(f"There is no file {text}, so the name itself is the text.")
        return without_surrogates(text).strip()
    remark(f"Read the file {text}.")
    with Path(text).open("rb") as stream:
        return read_document(stream, text, encoding)


def _table(explanation: "Explanation", top: int) -> Iterator[str]:
    """The heaviest words, then the rest in one line, so that the column adds up to the score."""
    totals: dict[str, float] = defaultdict(float)
    for word, _, _, contribution in explanation.words:
        totals[word] += contribution
    ranked = sorted(totals.items(), key=lambda item: -abs(item[1]))
    shown, rest = (ranked[:top], ranked[top:]) if top else (ranked, [])
    places = places_for(max(map(abs, [explanation.bias, *totals.values()])), 4)
    style = f"+{places + 5}.{places}f"
    for word, value in shown:
        bar = "+-"[value < 0] * round(BAR_WIDTH * abs(value / (ranked[0][1] or 1)))
        yield f"{value:{style}}  {bar:<{BAR_WIDTH}}  {' '.join(word.split())[:60]}"
    remainder = [(f"({len(rest):,} other words)", sum(value for _, value in rest))] if rest else []
    for name, value in (*remainder, ("(bias)", explanation.bias), ("= score", explanation.score)):
        yield f"{value:{style}}  {'':<{BAR_WIDTH}}  {name}"


def explain(
    study: options.Model,
    text: Annotated[str, Argument(metavar="TEXT", help="A text, a text file, or - for standard input.")],
    label: Annotated[
        str | None, Option(metavar="CLASS", help="The class to explain. Default: the predicted one.")
    ] = None,
    category: Annotated[
        list[str] | None, Option(metavar="COL=VALUE", help="For a model with categorical columns; repeatable.")
    ] = None,
    top: Annotated[int, Option(min=0, metavar="N", help="How many words to list; 0 for all.")] = 15,
    as_json: Annotated[bool, Option("--json", help="Every word with its position, as JSON.")] = False,
    encoding: options.Encoding = None,
    allow_code: AllowCode = False,
) -> None:
    """Show each word's exact contribution to one prediction.

    \b
    Example:
      wordlab explain reviews "Slow delivery, but a lovely lamp"
    """
    from wordlab.batch.answers import shown_number
    from wordlab.model.text_model import TextModel
    from wordlab.pipeline.home import open_model

    model = open_model(study, allow_code)
    if not isinstance(model, TextModel):
        raise WordlabError(
            f"{study} was not trained on labels or a target, so it has no score to explain. Its report lists the "
            "words of each topic or cluster, and `wordlab predict` places new texts."
        )
    cells = dict.fromkeys(model.columns, "")
    columns = {name.lower(): name for name in model.columns if name != "text"}
    for name, equals, value in (pair.partition("=") for pair in category or ()):
        if not equals or name.lower() not in columns:
            raise WordlabError(f"--category takes COL=VALUE, and '{name}' is no such pair. {choices(name, columns)}")
        cells[columns[name.lower()]] = value
    cells["text"] = _document(text, encoding)
    explanation = model.explain(cells, label)
    if as_json:
        words = [dict(zip(("word", "start", "end", "contribution"), w, strict=True)) for w in explanation.words]
        print(json.dumps(asdict(explanation) | {"words": words}))
        return
    (answer,), probabilities = model.answer({name: [cell] for name, cell in cells.items()})
    if probabilities is None:
        heading = f"Prediction: {shown_number(answer)}"
        if model.log_target:
            heading += "\nThe shares add up to log(1 + prediction):"
    else:
        share = probabilities[0][model.classes.index(explanation.label)]
        predicted = "; ".join(answer) or "no label" if isinstance(answer, list) else answer or DECLINED
        heading = f"Prediction: {predicted}\nFor and against {explanation.label} (probability {share:.3f}):"
    print(printable("\n".join([heading, *_table(explanation, top)])))
