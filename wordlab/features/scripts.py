"""Classes of characters that matter for finding words in any script, each as a set for the `regex` package."""

APOSTROPHES = "'’‘‛ʼʻ`´′＇׳"
APOSTROPHE = f"[{APOSTROPHES}]"
# No part of a word's spelling: soft hyphens, marks of direction, choices of glyph, the stroke that stretches an Arabic
# word, and Armenian's marks of intonation. Joiners (U+200C, U+200D) and the zero-width space (U+200B) mean something.
IGNORED = r"[[\p{Cf}\p{Variation_Selector}\u0640\u055b\u055c\u055e]--[\u200b-\u200d]]"
# What belongs to the letter before it: accents, vowel signs, joiners, and the half-width forms of Japanese voicing.
MARK = rf"[\p{{M}}\u200c\u200d\uff9e\uff9f{IGNORED}]"

_UNSPACED_SCRIPTS = "Han Hiragana Katakana Bopomofo Yi Tangut Nushu Tibetan Javanese Balinese Buginese".split()  # noqa: SIM905
_UNSPACED = "".join(rf"\p{{Script={script}}}" for script in _UNSPACED_SCRIPTS) + "ーｰ〆"
# A letter of a script that puts no spaces between words. "Complex context" is Thai, Lao, Khmer, Myanmar and their kin.
UNSPACED = rf"[[\p{{Line_Break=Complex_Context}}{_UNSPACED}]&&[\p{{L}}\p{{Nl}}]]"
LETTER = rf"[[\p{{L}}\p{{N}}_]--[{UNSPACED}{MARK}{APOSTROPHE}]]"  # or a digit, of any other script
SYMBOL = rf"[^\p{{L}}\p{{N}}_\p{{Z}}\p{{Cc}}\u200b{MARK}]"  # punctuation, emoji and other signs
