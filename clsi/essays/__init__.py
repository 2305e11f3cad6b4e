"""From decoded essays to scores: the features, the spaces, the SVM and the flags."""
