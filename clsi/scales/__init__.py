"""Scales, folds, calibration and results: what essays and short answers share."""
