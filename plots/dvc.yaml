# Written by the evaluate and report stages: edits are lost.
plots:
  - books/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'books: learning curve (made sample)',
       x_label: training documents, y_label: accuracy}
  - books/confusion.csv:
      {template: confusion_counts, x: predicted, y: actual, title: 'books: confusion matrix (made sample)',
       x_label: predicted, y_label: actual}
  - books/roc.csv:
      {template: curve_per_label, x: fpr, y: tpr, title: 'books: ROC curve (made sample)',
       x_label: false positive rate, y_label: true positive rate}
  - books/precision_recall.csv:
      {template: curve_per_label, x: recall, y: precision, title: 'books: precision and recall (made sample)',
       x_label: recall, y_label: precision}
  - books/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'books: calibration (made sample)',
       x_label: stated probability, y_label: share that came true}
  - imdb/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'imdb: learning curve',
       x_label: training documents, y_label: accuracy}
  - imdb/confusion.csv:
      {template: confusion_counts, x: predicted, y: actual, title: 'imdb: confusion matrix',
       x_label: predicted, y_label: actual}
  - imdb/roc.csv:
      {template: curve_per_label, x: fpr, y: tpr, title: 'imdb: ROC curve',
       x_label: false positive rate, y_label: true positive rate}
  - imdb/precision_recall.csv:
      {template: curve_per_label, x: recall, y: precision, title: 'imdb: precision and recall',
       x_label: recall, y_label: precision}
  - imdb/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'imdb: calibration',
       x_label: stated probability, y_label: share that came true}
  - lexicons/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'lexicons: learning curve',
       x_label: training documents, y_label: accuracy}
  - lexicons/confusion.csv:
      {template: confusion_counts, x: predicted, y: actual, title: 'lexicons: confusion matrix',
       x_label: predicted, y_label: actual}
  - lexicons/roc.csv:
      {template: curve_per_label, x: fpr, y: tpr, title: 'lexicons: ROC curve',
       x_label: false positive rate, y_label: true positive rate}
  - lexicons/precision_recall.csv:
      {template: curve_per_label, x: recall, y: precision, title: 'lexicons: precision and recall',
       x_label: recall, y_label: precision}
  - lexicons/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'lexicons: calibration',
       x_label: stated probability, y_label: share that came true}
  - newsgroups/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'newsgroups: learning curve',
       x_label: training documents, y_label: accuracy}
  - newsgroups/confusion.csv:
      {template: confusion_counts, x: predicted, y: actual, title: 'newsgroups: confusion matrix',
       x_label: predicted, y_label: actual}
  - newsgroups/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'newsgroups: calibration',
       x_label: stated probability, y_label: share that came true}
  - newsgroups_raw/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'newsgroups_raw: learning curve',
       x_label: training documents, y_label: accuracy}
  - newsgroups_raw/confusion.csv:
      {template: confusion_counts, x: predicted, y: actual, title: 'newsgroups_raw: confusion matrix',
       x_label: predicted, y_label: actual}
  - newsgroups_raw/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'newsgroups_raw: calibration',
       x_label: stated probability, y_label: share that came true}
  - nsmc/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'nsmc: learning curve (made sample)',
       x_label: training documents, y_label: accuracy}
  - nsmc/confusion.csv:
      {template: confusion_counts, x: predicted, y: actual, title: 'nsmc: confusion matrix (made sample)',
       x_label: predicted, y_label: actual}
  - nsmc/roc.csv:
      {template: curve_per_label, x: fpr, y: tpr, title: 'nsmc: ROC curve (made sample)',
       x_label: false positive rate, y_label: true positive rate}
  - nsmc/precision_recall.csv:
      {template: curve_per_label, x: recall, y: precision, title: 'nsmc: precision and recall (made sample)',
       x_label: recall, y_label: precision}
  - nsmc/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'nsmc: calibration (made sample)',
       x_label: stated probability, y_label: share that came true}
  - opinions/silhouette.csv:
      {template: curve, x: k, y: silhouette, title: 'opinions: number of clusters (made sample)',
       x_label: clusters, y_label: silhouette}
  - topics/sweep.csv:
      {template: curve_per_method, x: topics, y: coherence, title: 'topics: number of topics',
       x_label: topics, y_label: coherence}
  - toxic/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'toxic: learning curve (made sample)',
       x_label: training documents, y_label: ROC AUC}
  - toxic/roc.csv:
      {template: curve_per_label, x: fpr, y: tpr, title: 'toxic: ROC curve (made sample)',
       x_label: false positive rate, y_label: true positive rate}
  - toxic/precision_recall.csv:
      {template: curve_per_label, x: recall, y: precision, title: 'toxic: precision and recall (made sample)',
       x_label: recall, y_label: precision}
  - toxic/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'toxic: calibration (made sample)',
       x_label: stated probability, y_label: share that came true}
  - tweets/learning_curve.csv:
      {template: learning_curve, x: size, y: mean, title: 'tweets: learning curve (made sample)',
       x_label: training documents, y_label: accuracy}
  - tweets/confusion.csv:
      {template: confusion_counts, x: predicted, y: actual, title: 'tweets: confusion matrix (made sample)',
       x_label: predicted, y_label: actual}
  - tweets/roc.csv:
      {template: curve_per_label, x: fpr, y: tpr, title: 'tweets: ROC curve (made sample)',
       x_label: false positive rate, y_label: true positive rate}
  - tweets/precision_recall.csv:
      {template: curve_per_label, x: recall, y: precision, title: 'tweets: precision and recall (made sample)',
       x_label: recall, y_label: precision}
  - tweets/calibration.csv:
      {template: curve, x: confidence, y: accuracy, title: 'tweets: calibration (made sample)',
       x_label: stated probability, y_label: share that came true}
