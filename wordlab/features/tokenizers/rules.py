"""Rules for splitting that the compiled path can run, because each character has one role wherever it stands."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from wordlab.params.tokenizers import Token, TokenOptions

_CHARACTER_OR_GAP = re.compile(r"(?s)\s\s+|.")


class Role(Enum):
    LETTER = auto()  # is part of a token
    BREAK = auto()  # ends a token
    ALONE = auto()  # is a token by itself
    # The rest depend on their neighbours.
    WHITE_SPACE = auto()  # two or more are one space
    MARK = auto()  # is part of a token, but starts none
    APOSTROPHE = auto()  # is part of a token between letters only
    UNSPACED = auto()  # is a letter of a script that has no spaces


class TokenRule(ABC):
    """Serves as a `Tokenizer`'s `split`."""

    # Whether no token holds a space or a lower byte, so that n-grams sort as their tokens do.
    sorts_as_text: bool = True

    def __call__(self, texts: list[str], options: TokenOptions) -> Iterable[list[Token]]:
        return map(self.split, texts)

    @abstractmethod
    def split(self, text: str) -> list[Token]: ...

    @abstractmethod
    def role(self, char: str) -> Role: ...


@dataclass(frozen=True)
class PatternRule(TokenRule):
    """Tokens are runs of some characters, `shortest` or more long, and single others."""

    pattern: re.Pattern[str]
    shortest: int = 1
    sorts_as_text: bool = False

    def split(self, text: str) -> list[Token]:
        return matches(self.pattern, text)

    def role(self, char: str) -> Role:
        if self.pattern.fullmatch(char + char):
            return Role.LETTER
        return Role.ALONE if self.pattern.fullmatch(char) else Role.BREAK


@dataclass(frozen=True)
class CharacterRule(TokenRule):
    def split(self, text: str) -> list[Token]:
        return [
            (char if end - start == 1 else " ", start, end) for char, start, end in matches(_CHARACTER_OR_GAP, text)
        ]

    def role(self, char: str) -> Role:
        return Role.WHITE_SPACE if char.isspace() else Role.LETTER


@dataclass(frozen=True)
class UnicodeRule(TokenRule):
    """The words of features/words.py.

    With `everything`, each sign and each letter of an unspaced script is a token too. Without, signs and lone ASCII
    characters are dropped, and an unspaced run gives each pair of neighbours, which is nearer to a word.
    """

    everything: bool

    def split(self, text: str) -> list[Token]:
        from wordlab.features import words  # not at the top: every check of params.yaml imports this file

        return words.words_and_signs(text) if self.everything else words.words_and_pairs(text)

    def role(self, char: str) -> Role:
        from wordlab.features import words

        match words.class_of(char):
            case "sign":
                return Role.ALONE if self.everything else Role.BREAK
            case None:
                return Role.BREAK
            case name:
                return Role[name.upper()]


def matches(pattern: re.Pattern[str], text: str) -> list[Token]:
    return [(match[0], *match.span()) for match in pattern.finditer(text)]


BETWEEN_SPACES = PatternRule(re.compile(r"\S+"))
