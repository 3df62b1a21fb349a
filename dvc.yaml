# DVC does not follow imports, so each stage lists the code that it runs.
stages:
  download:
    foreach: ${corpora}
    do:
      desc: Fetch the corpus's files, through a cache that outlives reruns.
      cmd: python -m stages.download ${key}
      deps:
        - ${item.source.quick.sample}
        - data/overrides
        - requirements.lock
        - stages/download.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora/archives.py
        - wordlab/corpora/download.py
        - wordlab/corpora/fetching
        - wordlab/corpora/limits.py
        - wordlab/corpora/sources
      params:
        - profile
        - mirror
        - corpora.${key}.source.${profile}
      outs:
        - data/raw/${key}

  preprocess:
    foreach: ${corpora}
    do:
      desc: Read and clean the files into one table.
      cmd: python -m stages.preprocess ${key}
      deps:
        - data/raw/${key}
        - requirements.lock
        - stages/preprocess.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora
      params:
        - corpora.${key}.source.${profile}
        - corpora.${key}.clean
      outs:
        - data/corpora/${key}

  fingerprint:
    foreach: ${own_corpora}
    do:
      desc: Notice a change in your own files, which stay out of git and DVC's cache.
      cmd: python -m stages.fingerprint ${key}
      always_changed: true
      outs:
        - data/fingerprints/own/${key}.json

  read:
    foreach: ${own_corpora}
    do:
      desc: Read your own files into the corpus table.
      cmd: python -m stages.read ${key}
      deps:
        - data/fingerprints/own/${key}.json
        - requirements.lock
        - stages/read.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora/boilerplate.py
        - wordlab/corpora/clean.py
        - wordlab/corpora/limits.py
        - wordlab/corpora/table.py
        - wordlab/corpora/own
      params:
        - own_corpora.${key}
      outs:
        - data/corpora/${key}

  vectorize:
    foreach: ${studies}
    do:
      desc: Count each view of the corpus, once.
      cmd: python -m stages.vectorize ${key}
      deps:
        - data/corpora/${item.corpus}
        - requirements.lock
        - stages/vectorize.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora/table.py
        - wordlab/features
      params:
        - profile
        - studies.${key}.views
      outs:
        - data/counts/${key}

  search:
    foreach: ${studies}
    do:
      desc: Cross-validate every candidate and choose the model.
      cmd: python -m stages.search ${key}
      deps:
        - data/corpora/${item.corpus}
        - data/counts/${key}
        - requirements.lock
        - stages/search.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora/table.py
        - wordlab/features
        - wordlab/estimators
        - wordlab/tasks
      params:
        - studies.${key}.task
        - studies.${key}.views
        - studies.${key}.model
        - studies.${key}.search
      outs:
        - data/search/${key}

  train:
    foreach: ${studies}
    do:
      desc: Fit the chosen model and the published recipes, and predict the held-out rows.
      cmd: python -m stages.train ${key}
      deps:
        - data/corpora/${item.corpus}
        - data/counts/${key}
        - data/search/${key}
        - requirements.lock
        - stages/train.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora
        - wordlab/features
        - wordlab/estimators
        - wordlab/tasks
      params:
        - studies.${key}.views
        - studies.${key}.recipes
      outs:
        - data/models/${key}
        - data/predictions/${key}

  evaluate:
    foreach: ${studies}
    do:
      desc: Measure, audit and draw.
      cmd: python -m stages.evaluate ${key}
      deps:
        - data/corpora/${item.corpus}
        - data/counts/${key}
        - data/search/${key}
        - data/models/${key}
        - data/predictions/${key}
        - requirements.lock
        - stages/evaluate.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora
        - wordlab/features
        - wordlab/estimators
        - wordlab/tasks
        - wordlab/replications
        - wordlab/report/publish.py
        - wordlab/report/csv_files.py
        - wordlab/report/dvc_plots.py
        - wordlab/report/wording.py
        - wordlab/report/figures
      params:
        - studies.${key}
      outs:
        - data/results/${key}
        - metrics/${key}.json:
            cache: false
        - plots/${key}:
            cache: false

  baselines:
    desc: Fit Wang and Manning's table, six methods on nine data sets.
    cmd: python -m stages.baselines
    deps:
      - data/corpora/sentiment
      - data/corpora/imdb
      - requirements.lock
      - stages/baselines.py
      - wordlab/runtime
      - wordlab/params
      - wordlab/corpora/table.py
      - wordlab/features
    params:
      - profile
      - baselines
    outs:
      - data/predictions/baselines

  tabulate:
    desc: Write the metrics and the figure of that table.
    cmd: python -m stages.tabulate
    deps:
      - data/predictions/baselines
      - requirements.lock
      - stages/tabulate.py
      - wordlab/runtime
      - wordlab/corpora/table.py
      - wordlab/report/publish.py
      - wordlab/report/csv_files.py
      - wordlab/report/dvc_plots.py
      - wordlab/report/wording.py
      - wordlab/report/figures
    outs:
      - data/results/baselines
      - metrics/baselines.json:
          cache: false
      - plots/baselines:
          cache: false

  report:
    desc: Gather every study into the summary, the ledger of claims and one page.
    cmd: python -m stages.report
    deps:
      - data/results  # every study's folder, which also holds a copy of its metrics and plots
      - requirements.lock
      - params.yaml  # as a file: so that any typo is caught, and dvc.lock holds no second copy
      - stages/report.py
      - wordlab/runtime
      - wordlab/params
      - wordlab/corpora/table.py
      - wordlab/features
      - wordlab/replications
      - wordlab/report
    outs:
      - plots/report.html
      - metrics/claims.csv:
          cache: false
    metrics:
      - metrics/summary.json:
          cache: false
