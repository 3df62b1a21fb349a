from itertools import product

import numpy as np
import pyarrow as pa
import pytest

from wordlab.tasks.supervised.splits.duplicates import clusters
from wordlab.tasks.supervised.splits.word_sets import WordSets

WORDS = ["".join(letters) for letters in product("bdfgklmnprst", "aeiou", "bdfgklmnprst", "aeiou", "xz")]


def word_sets(texts, batch=97):
    texts = pa.array(texts, pa.large_string())
    return WordSets.of(texts[start : start + batch] for start in range(0, len(texts), batch))


def copies(texts, threshold=0.8):
    return clusters(word_sets(texts), threshold).tolist()


def text_of(numbers):
    return " ".join(WORDS[number] for number in numbers)


def short_texts(count):
    """Each has two common words, and two of its own."""
    random = np.random.default_rng(0)
    return [text_of([*random.choice(12, 2, replace=False), 20 + 2 * row, 21 + 2 * row]) for row in range(count)]


def test_copies_and_near_copies_join_and_empty_rows_stay_alone():
    texts = [range(10), [], [20], range(9), [], [20], range(5, 15), [20, 21]]
    assert copies(list(map(text_of, texts))) == [0, 1, 2, 0, 3, 2, 4, 5]


def test_a_threshold_of_one_joins_only_the_same_words():
    assert copies([text_of(range(100)), text_of(range(99)), text_of(range(100)).upper() + "!"], 1) == [0, 1, 0]


def test_no_words_at_all():
    assert copies(["", " ", None]) == [0, 1, 2]
    assert copies([":-(", ":-)", ":-(", "1234 5678", "1234 9999"]) == [0, 1, 0, 2, 3]


WRAPPERS = [
    "{text} Ref {n} {hour}:{minute}",
    "RT @user{n}: {text} https://example.org/{code}",
    "[ticket #{hour}] {text}",
    "{text} ({month} {hour}, 2024 at {hour}:{minute} pm)",
    "{hour} {mois} 2023 {text}",
    "{text} - 2024-03-{minute}T{hour}:{minute}:00Z",
    "{text} Reference: {letters}",
    "{text} {code}{hour}, {letters}@example.org",
    "Forwarded by @{letters}: {text}",
]


def wrapped(wrapper, text, random):
    letters = "".join(random.choice(list("ABCDEFGHJK"), 7))
    return wrapper.format(
        text=text,
        n=random.integers(10**5, 10**6),
        hour=random.integers(1, 13),
        minute=random.integers(10, 29),
        month=random.choice(["Jan", "February", "March", "Sept", "December"]),
        mois=random.choice(["mars", "août", "Oktober", "июня"]),
        letters=letters,
        code=letters.lower(),
    )


@pytest.mark.slow
@pytest.mark.parametrize("wrappers", [[wrapper] * 2 for wrapper in WRAPPERS] + [WRAPPERS])
def test_a_text_sent_again_is_a_copy_whatever_surrounds_it(wrappers):
    texts, random = short_texts(80), np.random.default_rng(0)
    again = [wrapped(wrapper, text, random) for wrapper in wrappers for text in texts]
    assert copies(texts + again) == list(range(80)) * (1 + len(wrappers))


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("手机电池很快就没电了", "手机屏幕很快就坏了"),
        ("อาหารอร่อยมาก", "อาหารเย็นชืด"),
        ("पानी बासी था", "पानी बास थी"),
        ("정말 재밌다", "정말 지루하다"),
        ("rated 1 star", "rated 5 star"),
    ],
)
def test_any_script(text, other):
    assert copies([text, other, f"@li_{7}：{text}，2024年3月5日 http://example.org/a1"]) == [0, 1, 0]


@pytest.mark.parametrize("templates", [1, 4])
def test_a_shared_template_joins_nothing(templates):
    texts = [
        f"{text_of(range(row % templates * 50, row % templates * 50 + 50))} {WORDS[500 + row]}" for row in range(80)
    ]
    numbered = [f"Order {1000 + row}: {text}" for row, text in enumerate([*texts, texts[3]])]
    assert copies(numbered) == [*range(80), 3]


def test_a_template_with_other_words_in_its_slots_joins_nothing():
    slots = product(WORDS[:50], ["broken", "late", "early", "intact"])
    texts = [f"The {item} arrived {state} {1000 + row}" for row, (item, state) in enumerate(slots)]
    assert copies(texts) == list(range(200))


def test_one_text_that_fills_the_corpus_is_one_cluster():
    texts = [f"you have won {row + 100}" if row % 10 else WORDS[row // 10] for row in range(50_000)]
    sizes = np.bincount(clusters(word_sets(texts, 20_000), 0.8))
    assert (sizes.max(), len(sizes)) == (45_000, 5_001)


@pytest.mark.parametrize(("threshold", "changed"), [(0.8, 3), (0.5, 11)])
def test_planted_pairs_are_found_and_no_others(threshold, changed):
    random = np.random.default_rng(1)
    originals = [random.choice(3000, 40, replace=False) for _ in range(500)]
    near = [[*words[changed:], *random.integers(3000, 6000, changed)] for words in originals]
    numbers = np.array(copies(list(map(text_of, originals + near)), threshold))
    assert numbers[:500].tolist() == list(range(500))
    assert np.mean(numbers[500:] == numbers[:500]) > 0.99


def test_some_rows_taken_from_the_whole_are_as_if_read_alone():
    texts = [f"{text} x{row}" for row, text in enumerate(short_texts(200))]
    taken, alone = word_sets(texts).take(np.arange(1, 200, 3)), word_sets(texts[1::3])
    assert (taken.matrix != alone.matrix).nnz == 0 and np.array_equal(taken.code, alone.code)
