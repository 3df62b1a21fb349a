"""What is said about a corpus of the user's own: notes for its metrics, and a summary for the terminal."""

from collections import Counter, defaultdict

from wordlab.corpora.own.answer_key import answer_settings
from wordlab.corpora.own.base import count_notes
from wordlab.corpora.own.scan import CorpusScan
from wordlab.corpora.own.scanner import cleaning
from wordlab.corpora.table import CorpusInfo

CLASSES_SHOWN = 10
FEW_ROWS = 5
UNLABELLED_ROWS = "Rows with no {}, kept but not trained or tested on"
SMALL_CLASSES = f"Classes with fewer than {FEW_ROWS} training rows, too few to learn or score well"


def corpus_info(scan: CorpusScan) -> CorpusInfo:
    reading = {
        "encoding": ", ".join(sorted(scan.log.encodings)) or None,
        "rows": len(scan) - scan.unlabelled,
        "without_text": scan.without_text,
        "without_label": scan.unlabelled + scan.labels.rows.count(()),
        "merged_labels": len(scan.labels.merged),
        **answer_settings(scan),
    }
    if scan.spec.day_first is not None:
        reading["day_first"] = scan.spec.day_first
    return CorpusInfo(
        source="your own data",
        private=True,
        multilabel=scan.multilabel,
        classes=list(scan.spec.classes),
        cleaning=cleaning(scan.spec),
        notes=notes(scan),
        facts={"text_columns": list(scan.spec.text), "id_column": scan.spec.id, "reading": reading},
    )


def notes(scan: CorpusScan) -> list[str]:
    """Sentences for the study's metrics. Git tracks those, so these hold counts only."""
    answer, classes = "target" if scan.spec.target else "label", scan.classes()
    counts = {
        "Rows with no text, left out": scan.without_text,
        UNLABELLED_ROWS.format(answer): scan.unlabelled,
        "Rows with no label, kept as examples to which no label applies": scan.labels.rows.count(()),
        **_group_counts(scan),
        "Classes merged from labels that are spellings of one another": len(scan.labels.merged),
        SMALL_CLASSES: sum(size < FEW_ROWS for size in classes.values()),
        "Classes found only in the test rows, which no model can predict": len(_only_in_test(scan)),
    }
    sentences = scan.log.all_notes()
    if scan.labels.by_position:
        sentences.append("The labels are lists of 0 and 1, so they are named by position.")
    if "test" in scan.sides and "test" not in scan.splits:
        sentences.append(f"No test row has a {answer}, so the scores are from cross-validation on the training rows.")
    return sentences + count_notes(counts)


def with_counts(sentences: list[str], counts: dict[str, int]) -> list[str]:
    """The notes with these counts, in place of any that they had of the same things."""
    return [sentence for sentence in sentences if sentence.rpartition(":")[0] not in counts] + count_notes(counts)


def _only_in_test(scan: CorpusScan) -> Counter[str]:
    if "test" not in scan.sides:
        return Counter()
    learnt = scan.classes()
    return Counter({label: size for label, size in scan.classes(in_test=True).items() if label not in learnt})


def _group_counts(scan: CorpusScan) -> dict[str, int]:
    if not scan.groups:
        return {}
    sizes: Counter[str] = Counter()
    groups_of: dict[str, Counter[str]] = defaultdict(Counter)
    rows = zip(scan.groups, scan.labels.rows or [()] * len(scan), scan.splits, strict=True)
    for (group, labels, split), count in Counter(rows).items():
        if split not in ("test", "score"):
            sizes[group] += count
            for label in labels or ():
                groups_of[label][group] += count
    largest = max((size for group, size in sizes.items() if group), default=0)
    return {
        "Rows with no group, each taken as a group of its own": scan.groups.count(""),
        "Rows in one group that holds most training rows, so cross-validation will understate the model": (
            largest if 2 * largest > sizes.total() else 0
        ),
        "Classes whose training rows are all in one group, which cross-validation always gets wrong": sum(
            len(groups) == 1 and groups[""] < 2 for groups in groups_of.values()
        ),
    }


def summary(scan: CorpusScan) -> list[str]:
    """Lines for the terminal. Unlike the notes, they may quote labels and numbers."""
    splits, encodings = Counter(scan.splits), scan.log.encodings
    parts = {"train": splits["train"], "test": splits["test"]} if splits["test"] else {"labelled": scan.training_rows}
    shown = [f"{count:,} {name}" for name, count in (parts | {"unlabelled": splits["score"]}).items() if count]
    sides = f" ({', '.join(shown)})" if splits["test"] or splits["score"] else ""
    lines = [f"Read {len(scan):,} rows{sides}{', encoding ' * bool(encodings)}{', '.join(sorted(encodings))}."]
    if not scan.spec.encoding and any(not name.startswith("utf") for name in encodings):
        lines.append("The encoding was detected. If letters come out wrong, name the right one with --encoding.")
    if classes := scan.classes():
        lines.append(f"{len(classes):,} {'labels' if scan.multilabel else 'classes'}: {_commonest(classes)}")
    if target_range := scan.target_range:
        lines.append("The target runs from {:.10g} to {:.10g}.".format(*target_range))
    lines += notes(scan)
    if unseen := _only_in_test(scan):
        lines.append("  Only in the test rows: " + _commonest(unseen, f" of {splits['test']:,} rows"))
    lines += [f"  {' = '.join(map(repr, names))}" for names in scan.labels.merged[:CLASSES_SHOWN]]
    return [*lines, *dict.fromkeys(scan.log.details)]


def _commonest(sizes: Counter[str], unit: str = "") -> str:
    shown = [f"{label!r} {count:,}{unit}" for label, count in sizes.most_common(CLASSES_SHOWN)]
    return ", ".join(shown) + ", ..." * (len(sizes) > CLASSES_SHOWN)
