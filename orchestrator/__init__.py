"""Sweeps: Ray Train runs the fits, Tune and Optuna search, MLflow records."""
