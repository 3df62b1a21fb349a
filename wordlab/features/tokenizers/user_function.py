"""The user's own function from a text to a list of strings, as a tokeniser."""

import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from wordlab.params.tokenizers import Token, TokenOptions
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.user_code import describe_failure, resolve

_LOOK_AHEAD = 200  # characters after one token in which the next is looked for
_NEXT_WORD = re.compile(r"\b\w+")
_one_at_a_time = threading.Lock()  # few tokenising libraries may be called from two threads


@dataclass(frozen=True)
class UserFunction:
    name: str

    def __call__(self, texts: list[str], options: TokenOptions) -> list[list[Token]]:
        with _one_at_a_time:
            function = resolve(self.name)
            return [list(_placed(self._tokens(function, text), text)) if text else [] for text in texts]

    def _tokens(self, function: Callable[[str], object], text: str) -> list[str]:
        try:
            tokens = function(text)
            tokens = list(tokens) if isinstance(tokens, Iterator | tuple) else tokens
        except Exception as error:
            failure = describe_failure(error)
            raise WordlabError(f"The tokeniser {self.name} failed with {failure}. Mend it, then run again.") from None
        wrong = [token for token in tokens if not isinstance(token, str)] if isinstance(tokens, list) else [tokens]
        if wrong or not isinstance(tokens, list):
            given = ("a list that holds " if isinstance(tokens, list) else "") + type(wrong[0]).__name__
            raise WordlabError(f"The tokeniser {self.name} must return a list of strings; it returned {given}.")
        return [token for token in tokens if token]


def _placed(tokens: list[str], text: str) -> Iterator[Token]:
    """Where each token stands, for explanations. One that is not in the text, such as a lemma, gets the next word."""
    start, end, position = 0, len(text), 0
    for token in tokens:
        if (at := text.find(token, position, position + len(token) + _LOOK_AHEAD)) >= 0:
            start, end = at, at + len(token)
        elif word := _NEXT_WORD.search(text, position):
            start, end = word.span()
        position = end
        yield token, start, end
