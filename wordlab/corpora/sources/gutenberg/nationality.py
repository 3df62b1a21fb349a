"""An author's nationality, from the names of the categories of their Wikipedia page."""

import re
from collections.abc import Iterable

_BRITISH = "British|English|Scottish|Welsh"
_AMERICAN = "(?:(?:African|Asian|Jewish|Native)[- ])?American"
# The nations that writers in English were most often born in, or moved to.
_OTHER = (
    "Irish|Anglo-Irish|Canadian|Australian|New Zealand|South African|Indian|Jamaican|French|German|Austrian|Swiss"
    "|Dutch|Belgian|Danish|Norwegian|Swedish|Finnish|Russian|Polish|Czech|Hungarian|Italian|Spanish|Portuguese"
    "|Greek|Lebanese|Chinese|Japanese|Mexican|Cuban"
)
# After these words the nation names a language, a subject or another place: "American Civil War historians".
_NOT_A_NATIONALITY = r"language|Civil War|Revolution\w*|Empire|Raj|Columbia\w*|Canadian|India\w*|Samoan|Virgin|Guiana"
# What may stand between the nation and the occupation: "women", "Roman Catholic", "Western (genre)".
_MODIFIER = r"(?!(?:of|in|on|from|to|by|about) )[\w'’()-]+ "
_WRITERS = (
    "writers|novelists|poets|essayists|dramatists|playwrights|memoirists|autobiographers|biographers|diarists"
    "|historians|journalists|humorists|satirists|critics|authors"
)
_WRITERS_OF_A_NATION = re.compile(
    rf"Category:(?:\d+\w\w-century )?(?:(?P<british>{_BRITISH})|(?P<american>{_AMERICAN})|(?P<other>{_OTHER})) "
    rf"(?!(?:{_NOT_A_NATIONALITY}) )(?:{_MODIFIER})*(?:{_WRITERS})\b"
)


def nationality(categories: Iterable[str]) -> str:
    """`british`, `american`, `both` or `neither`. A writer who also belongs to a third nation is `neither`."""
    nations = {match.lastgroup for category in categories if (match := _WRITERS_OF_A_NATION.match(category))}
    if {"british", "american"} <= nations:
        return "both"
    if nations == {"british"}:
        return "british"
    return "american" if nations == {"american"} else "neither"
