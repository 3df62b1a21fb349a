"""Links to the parts of a study's section, made from its headings, so that a plug-in's parts get them too."""

import re
from collections import Counter
from typing import NamedTuple

from markupsafe import Markup

# The section is escaped already, so only a template can have written these.
HEADING = re.compile(r"<h3>(.*?)</h3>", re.DOTALL)
BADGE = re.compile(r'<span class="badge.*?</span>', re.DOTALL)


class Section(NamedTuple):
    """A study's HTML, with an id on every heading."""

    html: Markup
    titles: dict[str, str]  # by id


def with_contents(html: Markup, study: str) -> Section:
    """The ids are like `imdb.confident-mistakes`, so a link still works after another run."""
    titles: dict[str, str] = {}
    uses: Counter[str] = Counter()

    def with_id(heading: re.Match[str]) -> str:
        title = Markup(BADGE.sub("", heading[1])).striptags()
        slug = "-".join(re.findall(r"[a-z0-9]+", title.lower()))
        uses[slug] += 1
        anchor = f"{study}.{slug}" + (f"-{uses[slug]}" if uses[slug] > 1 else "")
        titles[anchor] = title
        return Markup('<h3 id="{}">{}</h3>').format(anchor, Markup(heading[1]))

    return Section(Markup(HEADING.sub(with_id, str(html))), titles)
