"""The trigram language model: counting, smoothing, ARPA files and the starter corpus."""
