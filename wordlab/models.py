"""Where releases up to 0.2.0 kept the estimators. A scikit-learn pipeline that was pickled then names these places."""

import sys

import wordlab

for _module in ("lda", "linear", "spreadsheet_nb"):
    sys.modules[f"{__name__}.{_module}"] = wordlab
