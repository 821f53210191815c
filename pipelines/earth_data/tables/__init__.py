"""The model-labelled tables from which the bundled data takes its names, levels and ports."""

from pathlib import Path

import pandas as pd


def read_table(name: str) -> pd.DataFrame:
    """Return a CSV file of this folder. Lines that begin with # are comments."""
    path = Path(__file__).with_name(f"{name}.csv")
    return pd.read_csv(path, comment="#", keep_default_na=False, na_values=[""])
