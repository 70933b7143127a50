"""A table from OpenML, through the `openml` package and its cache."""

import multiprocessing
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

from lessontools.data import limits
from lessontools.data.choices import Choices, Kind, find_column

_UNMEASURED = (362, 363, 364)  # OpenML's codes for a table without "qualities"


def fetch(source: str, choices: Choices, timeout: float) -> tuple[pd.DataFrame, Choices, str]:
    """The table "openml:31", the user's choices with OpenML's as their defaults, and its name."""
    number = source.partition(":")[2].strip()
    if not number.isdecimal():
        raise ValueError(f"{source!r} needs the table's number on OpenML, as in 'openml:31'.")
    try:
        import openml
    except ImportError as error:
        raise ImportError(
            f"Loading {source} needs the openml package. Install it with: pip install openml"
        ) from error

    try:
        # The package sets no time-out. A pool's thread can be left waiting, even at exit.
        with ThreadPool(1) as pool:
            table, dataset = pool.apply_async(_download, (openml, int(number), source)).get(timeout)
    except multiprocessing.TimeoutError:
        raise TimeoutError(
            f"OpenML did not deliver {source} within {timeout:g} seconds. Check your connection,"
            f" try later, or wait longer with timeout={max(600, 5 * timeout):g}."
        ) from None
    names, targets = list(table), _names(dataset.default_target_attribute, table)
    target = choices.target or (targets[0] if len(targets) == 1 else None)
    kinds: dict[str, Kind] = dict.fromkeys(_names(dataset.ignore_attribute, table), "ignore")
    kinds |= dict.fromkeys(_names(dataset.row_id_attribute, table), "identifier")
    kinds.pop(find_column(target, names, source) if target else "", None)
    kinds |= choices.kinds_among(names, source)
    return table, replace(choices, target=target, kinds=kinds), dataset.name


def _download(openml: ModuleType, number: int, source: str) -> tuple[pd.DataFrame, Any]:
    from minio.error import MinioException
    from urllib3.exceptions import HTTPError

    errors = openml.exceptions
    try:
        dataset = openml.datasets.get_dataset(number)
        if dataset.format.lower() == "sparse_arff":
            raise ValueError(f"{source} is a sparse table, which cannot be loaded. Choose another.")
        limits.check_shape(source, *_size(openml, dataset))
        return _table(openml, dataset, source), dataset
    except errors.OpenMLServerNoResult:
        raise ValueError(f"OpenML has no table number {number}. Check it on openml.org.") from None
    except errors.OpenMLPrivateDatasetError:
        raise ValueError(f"{source} is private. Ask its owner, or choose a public table.") from None
    except (errors.PyOpenMLError, OSError, KeyError, HTTPError, MinioException) as error:
        reason = str(getattr(error, "message", "") or type(error).__name__).splitlines()[0]
        raise ConnectionError(
            f"OpenML could not deliver {source} ({reason}). Check your connection or try later;"
            " the bundled tables need no network."
        ) from error


def _size(openml: ModuleType, dataset: Any) -> tuple[int, int]:
    """Rows and columns, or zeros for a table that OpenML has not measured."""
    try:
        size = pd.Series(dataset.qualities, dtype=float).fillna(0)
    except openml.exceptions.OpenMLServerException as error:
        if error.code not in _UNMEASURED:
            raise
        return 0, 0
    return int(size.get("NumberOfInstances", 0)), int(size.get("NumberOfFeatures", 0))


def _table(openml: ModuleType, dataset: Any, source: str) -> pd.DataFrame:
    from arff import ArffException

    try:
        return dataset.get_data(include_row_id=True, include_ignore_attribute=True)[0]
    except Exception as error:  # a broken Parquet file raises nothing more particular
        for file in filter(None, [dataset.parquet_file, dataset.data_file]):
            Path(file).unlink(missing_ok=True)  # or every retry would meet it in the cache
        if isinstance(error, ArffException):
            raise ValueError(
                f"The openml package cannot read {source}, perhaps for a column of dates. Download"
                " its ARFF file from openml.org, and load that by its path."
            ) from error
        if type(error) is Exception:
            raise openml.exceptions.PyOpenMLError("its Parquet file is damaged") from error
        raise


def _names(listing: Any, table: pd.DataFrame) -> list[str]:
    """OpenML lists columns as a list, as one text with commas, or not at all."""
    text = ",".join(listing) if isinstance(listing, list) else listing or ""
    return [name for part in text.split(",") if (name := part.strip(' "')) in table]
