# DVC does not follow imports, so each stage lists the code that it runs.
stages:
  vectorize:
    foreach: ${studies}
    do:
      desc: Count each view of the corpus, once.
      cmd: python -m wordlab.stages.vectorize ${key}
      deps:
        - data/corpora/${item.corpus}
        - requirements.lock
        - wordlab/stages/vectorize.py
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
      cmd: python -m wordlab.stages.search ${key}
      deps:
        - data/corpora/${item.corpus}
        - data/counts/${key}
        - requirements.lock
        - wordlab/stages/search.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora/table.py
        - wordlab/features
        - wordlab/models
        - wordlab/selection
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
      cmd: python -m wordlab.stages.train ${key}
      deps:
        - data/corpora/${item.corpus}
        - data/counts/${key}
        - data/search/${key}
        - requirements.lock
        - wordlab/stages/train.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora
        - wordlab/features
        - wordlab/models
        - wordlab/selection
      params:
        - studies.${key}.views
        - studies.${key}.model
        - studies.${key}.search
        - studies.${key}.recipes
      outs:
        - data/models/${key}
        - data/predictions/${key}

  evaluate:
    foreach: ${studies}
    do:
      desc: Measure, audit and draw.
      cmd: python -m wordlab.stages.evaluate ${key}
      deps:
        - data/corpora/${item.corpus}
        - data/counts/${key}
        - data/search/${key}
        - data/models/${key}
        - data/predictions/${key}
        - requirements.lock
        - wordlab/stages/evaluate.py
        - wordlab/runtime
        - wordlab/params
        - wordlab/corpora
        - wordlab/features
        - wordlab/models
        - wordlab/selection
        - wordlab/evaluation
        - wordlab/report
      params:
        - studies.${key}
      outs:
        - data/results/${key}
        - metrics/${key}.json:
            cache: false
        - plots/${key}:
            cache: false
