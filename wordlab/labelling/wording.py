"""The progress of labelling in sentences, which the page, the command and the report share."""

from wordlab.labelling.progress import Progress

_VERDICTS = {
    "too early": "It is too early to say whether more labels will pay.",
    "pays": "Going on still pays: the model is still changing.",
    "levelled off": "The model has levelled off, so more labels will add little.",
}


def progress_sentences(progress: Progress) -> list[str]:
    """They hold counts only, so they may go into files that git tracks."""
    rows = "rows drawn at random" if progress.at_random else "rows that your file labels"
    if progress.curve:
        now = progress.curve[-1]
        score = (
            f"With {now.labels:,} labels, the quick model's {progress.metric} is {now.value:.2f} "
            f"(95% interval {now.low:.2f} to {now.high:.2f}), measured on the {progress.measuring:,} {rows}."
        )
    else:
        score = f"There is no score yet. It needs more {rows}; so far there are {progress.measuring:,}."
    sentences = [score, _VERDICTS[progress.verdict]]
    if progress.changed is not None and progress.verdict != "too early":
        sentences.append(
            f"The last {progress.recent:,} labels changed its answer for {progress.changed:.1%} of the unlabelled rows."
        )
    if progress.unseen_classes and progress.labels:
        sentences.append(f"Classes that have no labelled row yet: {progress.unseen_classes:,}.")
    return sentences
