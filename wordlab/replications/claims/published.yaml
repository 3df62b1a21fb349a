# Every published figure and list that the ledger checks. docs/studies.md states the rule for the verdicts.
#
# A claim says where our value is: `metric` is a path in metrics/<study>.json, `table` a file in
# data/results/<study>/, `example` a value from worked_examples.py.
# `tolerance` is how far a figure may be off; `overlap` is the share of a list that must be found.
# `reason` is the likely cause of a miss; `incomparable` says why no run of ours can settle the claim.
# This is YAML 1.1: write 0.000001, not 1e-6, and quote words such as "no" and "on", and terms made of digits.

- study: books
  source: Sofia Godovykh, on Habr, on telling British from American literature by word choice
  reason: her books, split and extra stop words are not known
  claims:
    - claim: British books
      published: 1600
      tolerance: 50
      metric: matched.british
      reason: Gutenberg's catalogue and Wikipedia's categories have changed since
    - claim: American books
      published: 2500
      tolerance: 50
      metric: matched.american
      reason: Gutenberg's catalogue and Wikipedia's categories have changed since
    - claim: "step 1: common words among the heaviest"
      published: [of, he]
      overlap: 1
      table: {name: recipe_words, where: {recipe: default}, column: term, whole: true}
    - claim: "step 1: the learning curve"
      published: swings widely
      incomparable: no figure is given; ours is drawn in plots/books/learning_curve.png
    - claim: "step 2: accuracy with stop words removed"
      published: 0.85
      tolerance: 0.01
      metric: systems.random.stop_words.accuracy.value
    - claim: "step 3: accuracy of the tuned model"
      published: 0.89
      tolerance: 0.01
      metric: systems.random.published.accuracy.value
    - claim: "step 3: the winner of the grid search"
      published: unigrams, stop words, smoothed idf, L2 norm; SGD, epsilon-insensitive loss, L2, alpha 0.001, 10 passes
      incomparable: her grid is not known, so we run the winner as a recipe and do not search for it
    - claim: "step 3: time of the grid search"
      published: about a day
      incomparable: her grid and machine are not known; docs/performance.md times ours
    - claim: American words
      published: [dollars, new, york, girl, gray, american, carvel, color, city, ain, long, just, parlor,
                  boston, honor, washington, home, labor, got, finally, maybe, hodder, forever, dorothy, dr]
      overlap: 0.5
      table: {name: recipe_words, where: {recipe: published, label: american}, column: term}
    - claim: British words
      published: [round, sir, lady, london, quite, mr, shall, lord, grey, dear, honour, having, philip, poor,
                  pounds, scrooge, soames, things, sea, man, end, come, colour, illustration, english, learnt]
      overlap: 0.5
      table: {name: recipe_words, where: {recipe: published, label: british}, column: term}
    - claim: most British Americans
      published: [Burnett, Henry James, Wister, Rinehart, McFee]
      overlap: 0.5
      table: {name: rankings, where: {system: published, label: american, towards: british}, column: group, names: true}
    - claim: most American Britons
      published: [Kipling, Trollope, Marryat, Bennett, Oppenheim]
      overlap: 0.5
      table: {name: rankings, where: {system: published, label: british, towards: american}, column: group, names: true}
    - claim: most American Americans
      published: [Hopkinson Smith, Garland, Ade, Warner, Twain]
      overlap: 0.5
      table: {name: rankings, where: {system: published, label: american, towards: american}, column: group, names: true}
    - claim: most British Britons
      published: [Meredith, Richardson, Galsworthy, Chesterton, Trollope]
      overlap: 0.5
      table: {name: rankings, where: {system: published, label: british, towards: british}, column: group, names: true}
    - {claim: "worked example: tf", published: 0.05, tolerance: 0.005, example: tf}
    - {claim: "worked example: idf", published: 7.6, tolerance: 0.05, example: idf}
    - {claim: "worked example: tf-idf", published: 0.38, tolerance: 0.005, example: tf_idf}
    - {claim: "worked example: tf-idf of a word in every text", published: 0, example: tf_idf_everywhere}

- study: tweets
  source: John Foreman, Data Smart, chapter 3, and its workbook Mandrill.xlsx
  reason: the recipe's parameters or the workbook are not the published ones
  claims:
    - {claim: distinct tokens about the app, published: 823, metric: workbook.tokens.app}
    - {claim: smoothed total about the app, published: 2410, metric: workbook.totals.app}
    - {claim: distinct tokens about other things, published: 806, metric: workbook.tokens.other}
    - {claim: smoothed total about other things, published: 2027, metric: workbook.totals.other}
    - {claim: "tweet 1: sum for the app", published: -65.538186, tolerance: 0.000001, metric: workbook.first_sums.app}
    - {claim: "tweet 1: sum for other things", published: -80.019764, tolerance: 0.000001, metric: workbook.first_sums.other}
    - {claim: sums within 1e-6 of the workbook's, published: 40, metric: workbook.sums_matched}
    - {claim: test tweets right of 20, published: 19, metric: workbook.right}
    - {claim: the wrong tweet, published: ["19"], overlap: 1, metric: workbook.wrong}

- study: toxic
  source: A Chinese tutorial after Jeremy Howard's Kaggle notebook on NB-SVM; the scores are second-hand
  reason: the comments are not those of the competition's files
  claims:
    - {claim: "words per comment: mean", published: 67.87, tolerance: 0.005, metric: profile.words.mean}
    - {claim: "words per comment: deviation", published: 100.52, tolerance: 0.005, metric: profile.words.std}
    - {claim: "words per comment: maximum", published: 2273, metric: profile.words.max}
    - {claim: "training matrix: rows", published: 159571, metric: matrices.published.rows}
    - {claim: "training matrix: columns", published: 426005, metric: matrices.published.columns}
    - {claim: "training matrix: entries", published: 17775104, metric: matrices.published.entries}
    - claim: "test matrix: rows"
      published: 153164
      metric: rows.evaluated
      incomparable: the figure includes the test rows that Kaggle never scored; ours counts scored rows
    - claim: "test matrix: entries"
      published: 14765755
      incomparable: the figure includes the test rows that Kaggle never scored
    - claim: mean ROC AUC of the notebook
      published: 0.977
      tolerance: 0.01
      metric: systems.given.published.roc_auc.value
      reason: the figure is a second-hand leaderboard score
    - claim: mean ROC AUC of the best linear entry
      published: 0.982
      metric: systems.given.ours.roc_auc.value
      incomparable: another system, quoted second-hand; ours is our tuned model
    - claim: mean ROC AUC of the winner
      published: 0.9886
      metric: systems.given.ours.roc_auc.value
      incomparable: another system, quoted second-hand; ours is our tuned model

- study: baselines
  source: Sida Wang and Christopher Manning, Baselines and Bigrams, ACL 2012
  # Accuracy in per cent. The tolerance of a column is the paper's significant gap.
  grid:
    columns:
      RT-s: {tolerance: 0.8, reason: their folds are not available}
      MPQA: {tolerance: 0.8, reason: their folds are not available}
      CR: {tolerance: 1.3, reason: their folds are not available}
      Subj: {tolerance: 0.8, reason: their folds are not available}
      RT-2k: {tolerance: 1.5, reason: their folds are not available}
      IMDB: {tolerance: 0.4, reason: "the split is theirs, but their tokens are described in one sentence only"}
      AthR: {tolerance: 2.9, reason: "they used one unknown half of the 18828 release, and we the posts by date"}
      XGraph: {tolerance: 1.8, reason: "they used one unknown half of the 18828 release, and we the posts by date"}
      BbCrypt: {tolerance: 0.5, reason: "they used one unknown half of the 18828 release, and we the posts by date"}
    rows:
      MNB-uni: [77.94, 85.29, 79.76, 92.58, 83.45, 83.55, 84.99, 89.96, 99.29]
      MNB-bi: [79.03, 86.27, 79.97, 93.56, 85.85, 86.59, 85.13, 91.19, 99.40]
      SVM-uni: [76.23, 86.15, 79.02, 90.84, 86.25, 86.95, 82.61, 85.14, 98.29]
      SVM-bi: [77.72, 86.72, 80.85, 91.74, 87.40, 89.16, 83.73, 86.17, 97.68]
      NBSVM-uni: [78.05, 85.25, 80.45, 92.40, 87.80, 88.29, 87.94, 91.19, 99.70]
      NBSVM-bi: [79.38, 86.32, 81.75, 93.18, 89.45, 91.22, 87.66, 90.68, 99.50]

- study: imdb
  source: Wang and Manning, as above; Mesnil's NB-SVM
  claims:
    - claim: accuracy of NBSVM with bigrams
      published: 0.9122
      tolerance: 0.004
      metric: systems.given.published.accuracy.value
      reason: this study's tokens are not the paper's
    - claim: accuracy of Mesnil's NB-SVM
      published: 0.9187
      metric: systems.given.ours.accuracy.value
      incomparable: another system; ours is our tuned model

- study: newsgroups_raw
  source: The table of the BertGCN paper
  claims:
    - claim: accuracy of BERT
      published: 0.853
      metric: systems.given.ours.accuracy.value
      incomparable: another system, quoted second-hand; ours is our tuned model
    - claim: accuracy of SGC
      published: 0.885
      metric: systems.given.ours.accuracy.value
      incomparable: another system, quoted second-hand; ours is our tuned model
    - claim: accuracy of RoBERTaGCN
      published: 0.895
      metric: systems.given.ours.accuracy.value
      incomparable: another system, quoted second-hand; ours is our tuned model

- study: topics
  source: 파이썬 머신러닝 완벽 가이드, chapter 8, from a reader's notes
  reason: the topics move with any change to the posts, their order or the terms kept at the vocabulary's tie
  claims:
    - {claim: "matrix: rows", published: 7862, metric: matrices.published.rows}
    - {claim: "matrix: columns", published: 1000, metric: matrices.published.columns}
    - claim: topic 0
      published: [year, "10", game, medical, health, team, "12", "20", disease, cancer, "1993", games, years, patients, good]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "0"}, column: term}
    - claim: topic 1
      published: [don, just, like, know, people, said, think, time, ve, didn, right, going, say, ll, way]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "1"}, column: term}
    - claim: topic 2
      published: [image, file, jpeg, program, gif, images, output, format, files, color, entry, "00", use, bit, "03"]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "2"}, column: term}
    - claim: topic 3
      published: [like, know, don, think, use, does, just, good, time, book, read, information, people, used, post]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "3"}, column: term}
    - claim: topic 4
      published: [armenian, israel, armenians, jews, turkish, people, israeli, jewish, government, war, dos dos,
                  turkey, arab, armenia, "000"]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "4"}, column: term}
    - claim: topic 5
      published: [edu, com, available, graphics, ftp, data, pub, motif, mail, widget, software, mit, information,
                  version, sun]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "5"}, column: term}
    - claim: topic 6
      published: [god, people, jesus, church, believe, christ, does, christian, say, think, christians, bible,
                  faith, sin, life]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "6"}, column: term}
    - claim: topic 7
      published: [use, dos, thanks, windows, using, window, does, display, help, like, problem, server, need, know, run]
      overlap: 1
      table: {name: topic_words, where: {method: published, topic: "7"}, column: term}

- study: opinions
  source: 파이썬 머신러닝 완벽 가이드, chapter 8, from a reader's notes
  reason: our lemmas are simplemma's, not WordNet's
  claims:
    - {claim: documents, published: 51, metric: profile.documents}
    - claim: the clusters are hotels, cars and electronics (as an adjusted Rand index)
      published: 1
      tolerance: 0.1
      metric: systems.published.ari
    - {claim: "similarity: rows of the matrix", published: 3, example: rows}
    - {claim: "similarity: columns of the matrix", published: 18, example: columns}
    - {claim: "similarity: cosine of sentences 1 and 2", published: 0.402, tolerance: 0.0005, example: cosine_1_2}
    - {claim: "similarity: cosine of sentences 1 and 3", published: 0.404, tolerance: 0.0005, example: cosine_1_3}
    - {claim: "similarity: cosine of sentences 2 and 3", published: 0.456, tolerance: 0.0005, example: cosine_2_3}

- study: nsmc
  source: Readers' runs of the recipe in 파이썬 머신러닝 완벽 가이드, chapter 8; the other scores are second-hand
  claims:
    - claim: accuracy of morphemes, tf-idf and logistic regression
      published: 0.862
      tolerance: 0.01
      metric: systems.given.published.accuracy.value
      reason: our morphemes are Kiwi's, not Okt's, and the recipe's n-grams and limits are unconfirmed
    - claim: accuracy of KoBERT
      published: 0.896
      metric: systems.given.ours.accuracy.value
      incomparable: another system, quoted second-hand; ours is our tuned model
    - claim: best known accuracy
      published: 0.920
      metric: systems.given.ours.accuracy.value
      incomparable: another system, quoted second-hand; ours is our tuned model
