# DVC sees neither imports nor library versions, so the first stage writes fingerprints of each stage's code and
# settings, and the stages depend on those.
# DVC empties an output that is a folder, so outputs are single files or hidden folders wherever their names allow it.
stages:
  fingerprint:
    desc: Notice changes in code, settings and your own files, and check that no run can lose or leak a file.
    cmd: python -m stages.fingerprint --pipeline 3
    always_changed: true
    outs:
      - data/fingerprints

  download:
    foreach: ${corpora}
    do:
      desc: Fetch the corpus's files, through a cache that outlives reruns.
      cmd: python -m stages.download ${key}
      deps:
        - ${item.source.quick.sample}
        - data/overrides
        - data/fingerprints/code/download
        - data/fingerprints/settings/download.${key}
      params:
        - profile
        - mirror
      outs:
        - data/raw/${key}

  preprocess:
    foreach: ${corpora}
    do:
      desc: Read and clean the files into one table.
      cmd: python -m stages.preprocess ${key}
      deps:
        - data/raw/${key}
        - data/fingerprints/code/preprocess
        - data/fingerprints/settings/preprocess.${key}
      params:
        - corpora.${key}.source.${profile}
        - corpora.${key}.clean
      outs:
        - data/corpora/${key}/table.parquet
        - data/corpora/${key}/about.json
        - data/corpora/${key}/side_files

  read:
    foreach: ${own_corpora}
    do:
      desc: Read your own files into the corpus table.
      cmd: python -m stages.read ${key}
      deps:
        - data/fingerprints/data/${key}  # not the files themselves, which `dvc exp run` would commit to git
        - data/fingerprints/code/read
        - data/fingerprints/settings/read.${key}
      params:
        - own_corpora.${key}
      outs:
        - data/corpora/${key}/table.parquet
        - data/corpora/${key}/about.json

  vectorize:
    foreach: ${studies}
    do:
      desc: Count or encode each view of the corpus, once.
      cmd: python -m stages.vectorize ${key}
      deps:
        - data/corpora/${item.corpus}/table.parquet
        - data/corpora/${item.corpus}/about.json
        - data/fingerprints/code/vectorize
        - data/fingerprints/settings/vectorize.${key}
      outs:
        - data/counts/${key}/.wordlab

  search:
    foreach: ${studies}
    do:
      desc: Cross-validate every candidate and choose the model.
      cmd: python -m stages.search ${key}
      deps:
        - data/corpora/${item.corpus}/table.parquet
        - data/corpora/${item.corpus}/about.json
        - data/counts/${key}/.wordlab
        - data/fingerprints/code/search.${item.task}
        - data/fingerprints/settings/search.${key}
      outs:
        - data/search/${key}/.wordlab

  train:
    foreach: ${studies}
    do:
      desc: Fit the chosen model and the published recipes, and predict the held-out rows.
      cmd: python -m stages.train ${key}
      deps:
        - data/corpora/${item.corpus}/table.parquet
        - data/corpora/${item.corpus}/about.json
        - data/counts/${key}/.wordlab
        - data/search/${key}/.wordlab
        - data/fingerprints/code/train.${item.task}
        - data/fingerprints/settings/train.${key}
      outs:
        - data/models/${key}/model.json
        - data/models/${key}/arrays.npz
        - data/models/${key}/views
        - data/predictions/${key}/.wordlab

  evaluate:
    foreach: ${studies}
    do:
      desc: Measure, audit and draw.
      cmd: python -m stages.evaluate ${key}
      deps:
        - data/corpora/${item.corpus}/table.parquet
        - data/corpora/${item.corpus}/about.json
        - data/counts/${key}/.wordlab
        - data/search/${key}/.wordlab
        - data/models/${key}/model.json
        - data/models/${key}/arrays.npz
        - data/predictions/${key}/.wordlab
        - data/fingerprints/data/${item.corpus}
        - data/fingerprints/code/evaluate.${item.task}
        - data/fingerprints/settings/evaluate.${key}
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
      - data/corpora/sentiment/table.parquet
      - data/corpora/sentiment/about.json
      - data/corpora/imdb/table.parquet
      - data/corpora/imdb/about.json
      - data/fingerprints/code/baselines
    params:
      - profile
      - baselines
    outs:
      - data/predictions/baselines/.wordlab

  tabulate:
    desc: Write the metrics and the figure of that table.
    cmd: python -m stages.tabulate
    deps:
      - data/predictions/baselines/.wordlab
      - data/fingerprints/code/tabulate
      - data/fingerprints/settings/baselines
    outs:
      - data/results/baselines
      - metrics/baselines.json:
          cache: false
      - plots/baselines:
          cache: false

  report:
    desc: Gather every study into the ledger of claims and one page.
    cmd: python -m stages.report
    deps:
      - data/results  # every study's folder, which also holds a copy of its metrics and plots
      - params.yaml  # as a file: so that any typo is caught, and dvc.lock holds no second copy
      - data/fingerprints/code/report
    outs:
      - plots/report.html
      - metrics/claims.csv:
          cache: false

# No one stage's output: each study puts its own headline there, so a run that names one study shows its own score.
metrics:
  - metrics/summary.json
