from tests.support.outcomes import estimate
from wordlab.report.page.render import render_page
from wordlab.report.results import Results
from wordlab.report.summary import summary_text
from wordlab.runtime.files import write_json
from wordlab.runtime.layout import StudyPaths


def measured(root, **more):
    paths = StudyPaths("mail", root)
    data = {"origin": "real", "private": True, "notes": []}
    systems = {"given": {"ours": {"accuracy": estimate(0.9)}}} | more.pop("systems", {})
    metrics = {"task": "classify", "data": data, "headline": {"accuracy": 0.9}, "split": "given", "systems": systems}
    write_json(paths.results / "metrics.json", metrics | more)
    return [Results(paths)]


def test_a_rare_class_and_leaked_rows_stand_under_their_study(tmp_path):
    rare = {"label": "<spam>\x1b\n!", "precision": 0.5, "recall": 0.25, "support": 12}
    studies = measured(tmp_path, rare_class=rare, systems={"with_leaked": {"ours": {"accuracy": estimate(0.97)}}})
    assert summary_text(studies).splitlines()[3:] == [
        "  Rare class '<spam>\\x1b !' (12 held out): precision 0.500, recall 0.250.",
        "  Counting the test rows that copy training rows, accuracy is 0.970.",
    ]
    page = render_page(studies)
    assert page.count("precision 0.500, recall 0.250.") == 2 and "<spam>" not in page


def test_a_rare_class_that_is_never_predicted_says_so(tmp_path):
    studies = measured(tmp_path, rare_class={"label": "spam", "precision": None, "recall": 0.0, "support": 3})
    assert summary_text(studies).endswith("(3 held out): never predicted, recall 0.000.")
