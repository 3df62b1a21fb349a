"""Read a corpus of the user's own into the corpus table."""

import sys
from pathlib import Path

from wordlab.corpora.own.corpus import build
from wordlab.corpora.own.remarks import summary
from wordlab.pipeline.freshness import Workspace
from wordlab.pipeline.stage_outputs import TABLE_PARTS, writing_parts
from wordlab.pipeline.stored_answers import merge_answers
from wordlab.pipeline.stored_table import missing_source_notice, restore_table
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.layout import answers_file, corpus_folder, project_root
from wordlab.runtime.terminal import printable
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    spec, workspace = load_params().own_corpora[name], Workspace(Path())
    with writing_parts(corpus_folder(name), TABLE_PARTS) as out:
        if missing := workspace.settings.missing_input(name, project_root()):
            restore_table(workspace, name, missing, out)
            lines = [missing_source_notice(name, missing)]
        else:
            lines = summary(build(spec, project_root(), out))
        if spec.has_classes and (notes := merge_answers(name, out)):
            lines = [lines[0], f"With the answers in {answers_file(name)}:", *notes]
    print(printable("\n".join(lines)))


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
