"""The estimators that `clsi` exports, in scikit-learn's manner. docs/api.md describes them."""
