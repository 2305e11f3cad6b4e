"""From decoded essays to scores: features, the space, the SVM, the scale and the flags."""
