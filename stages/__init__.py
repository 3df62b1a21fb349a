"""One short script per DVC stage: read the parameters, call the library, write the outputs."""

from wordlab.runtime.garbage import collect_rarely

collect_rarely()
