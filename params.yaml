# Change a value, then run `dvc repro`. docs/parameters.md lists every key and its default.

profile: quick   # quick: a few minutes, partly on made samples. full: every real corpus
mirror: null     # a folder or URL to read instead of the upstream sites (docs/sources.md)
cluster: null    # a Dask scheduler's address, to count and search on (docs/scale.md)

corpora:

# Your own data. `wordlab add` writes these entries.
own_corpora: {}

studies:
  books:
    title: British or American?
    task: classify
    corpus: books
    views:                       # each view is counted once; everything below works on the counts
      words: {tokens: words}
    model:                       # what every candidate starts from
      view: words
      kind: svm
    search:
      folds: 5
      seed: 0
      compare_random: true       # also split at random, to show how much that flatters
      grid:
        - {min_df: [3, 10], C: [1, 10]}
    recipes:
      default: {kind: sgd, tf: count}
      stop_words: {kind: sgd, tf: count, stop_words: english}
      published:
        kind: sgd
        tf: count
        stop_words: english
        options: {loss: epsilon_insensitive, alpha: 0.001, max_iter: 10, tol: null}
    evaluate: {}

  toxic:
    title: Toxic comments
    task: classify
    corpus: toxic
    views:
      words: {tokens: punctuation, ngrams: [1, 2], strip_accents: unicode, min_df: 2}
    model: {view: words, kind: nb_logistic}
    search:
      grid:
        - {C: [1, 4]}
    recipes:
      published: {kind: nb_logistic, solver: sklearn, ratio: documents, C: 4, min_df: 3, max_df: 0.9}
    evaluate: {}

  newsgroups:
    title: 20 Newsgroups, stripped
    task: classify
    corpus: newsgroups
    views:
      words: {tokens: words}
    model: {view: words, kind: svm}
    search:
      grid:
        - {C: [0.3]}
        - {kind: complement_nb, alpha: 0.3}
    recipes:
      published: {kind: svm, solver: sklearn}
    evaluate: {}

  tweets:
    title: Is this tweet about the Mandrill app?
    task: classify
    corpus: tweets
    views:
      words: {tokens: words}
      sheet: {tokens: spreadsheet}
    model: {view: words}
    search:
      grid:
        - {C: [1, 4]}
    recipes:
      published: {view: sheet, kind: spreadsheet_nb, tf: count, idf: none, norm: none}
    evaluate: {}
