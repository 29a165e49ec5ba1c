"""The result files of either kernel as tidy pandas frames."""

import io
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from cowsim.errors import InputError
from cowsim.resultfile import OUTDATED, Item, ResultFile, RunRecords, module_matches, unquote

PathLike = str | os.PathLike[str]

_RENAMED = {
    "configname": "config",
    "runnumber": "number",
    "cowsimVersion": "version",
    "cowsimKernel": "kernel",
}
_INTEGER_ATTRIBUTES = ["number", "repetition", "seedset"]
_IDENTITY = ["run", "config", *_INTEGER_ATTRIBUTES, "version", "kernel", "file"]
_QUANTITY = re.compile(r"([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf|nan))\s*([A-Za-z]*)")


@dataclass(frozen=True)
class Results:
    """Frames that join on their `run` column."""

    runs: pd.DataFrame  # run, config, number, repetition, seedset, version, kernel, file, itervars, others
    scalars: pd.DataFrame  # run, module, name, value, unit
    parameters: pd.DataFrame  # run, module, name, value (text), unit, number (in that unit)
    vectors: pd.DataFrame  # run, module, name, time (s), value, unit
    histograms: pd.DataFrame  # run, module, name, lower, count, unit
    config: pd.DataFrame  # run, key, value: the ini lines in force
    itervars: tuple[str, ...]  # the columns of `runs` that are iteration variables

    def wide(self, module_suffix: str) -> pd.DataFrame:
        """A row a run: what identifies it, its iteration variables, and one module's scalars by name."""
        modules = [name for name in self.scalars["module"].unique() if module_matches(name, module_suffix)]
        chosen = self.scalars[self.scalars["module"].isin(modules)]
        if chosen.empty and not self.runs.empty:
            raise InputError(f"no module whose path ends in {module_suffix!r} recorded a scalar")
        repeated = chosen[chosen.duplicated(["run", "name"])]
        if not repeated.empty:
            name = repeated["name"].iloc[0]
            raise InputError(f"{module_suffix!r} has several scalars {name!r} in one run; name one module")
        values = chosen.pivot(index="run", columns="name", values="value")[chosen["name"].unique()]
        runs = self.runs[[*_IDENTITY, *self.itervars]]
        runs = runs.rename(columns={name: f"{name}_itervar" for name in self.itervars if name in values})
        values = values.rename(columns={name: f"{name}_scalar" for name in _IDENTITY})
        return runs.join(values.rename_axis(columns=None), on="run")


class _LongTable:
    """Rows of run, item and numbers, held as integer codes until the end."""

    def __init__(self, *columns: str) -> None:
        self._code_of: defaultdict[Item, int] = defaultdict(count().__next__)
        self._runs: list[str] = []
        self._codes: list[NDArray[np.int32]] = []
        self._columns: dict[str, list[NDArray[Any]]] = {name: [] for name in columns}

    def codes(self, items: Iterable[Item]) -> NDArray[np.int32]:
        return np.fromiter(map(self._code_of.__getitem__, items), np.int32)

    def add(self, run: str, codes: NDArray[np.int32], *columns: ArrayLike) -> None:
        self._runs.append(run)
        self._codes.append(codes)
        for parts, column in zip(self._columns.values(), columns, strict=True):
            parts.append(np.asarray(column, float))

    def frame(self) -> pd.DataFrame:
        codes = np.concatenate([np.empty(0, np.int32), *self._codes])
        items = pd.DataFrame(list(self._code_of), columns=Item._fields, dtype=str)
        run_codes = np.repeat(np.arange(len(self._runs)), [len(part) for part in self._codes])
        columns = {
            "run": pd.Series(self._runs, dtype=str).array.take(run_codes),
            "module": items["module"].array.take(codes),
            "name": items["name"].array.take(codes),
            **{name: np.concatenate([np.empty(0), *parts]) for name, parts in self._columns.items()},
            "unit": items["unit"].array.take(codes),
        }
        return pd.DataFrame(columns, copy=False)


def _vector_data(file: ResultFile, run: RunRecords) -> NDArray[np.float64]:
    """Rows of vector number, time and value."""
    layouts = {columns for _, columns in run.vectors.values()}
    if len(layouts) == 1:
        with suppress(ValueError):  # reading line by line says what is wrong, and where
            text = "".join(block for _, block in run.data_blocks)
            data = np.loadtxt(io.StringIO(text), ndmin=2, comments=None)
            if data.shape[1] == 1 + len(layouts.pop()) and np.isin(data[:, 0], list(run.vectors)).all():
                return data[:, [0, -2, -1]]
    return np.array(list(file.data_rows(run)), float)


def _typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers if all values are, or else text without NED's quotes."""
    try:
        return pd.to_numeric(column)
    except ValueError:
        return column.map(unquote, na_action="ignore")


class _Loader:
    def __init__(self) -> None:
        self.attributes: dict[str, dict[str, str]] = {}
        self.itervars: dict[str, dict[str, str]] = {}
        self.config: list[tuple[str, str, str]] = []
        self.scalars = _LongTable("value")
        self.parameters = _LongTable("value")
        self.vectors = _LongTable("time", "value")
        self.histograms = _LongTable("lower", "count")
        self.token_codes: defaultdict[str, int] = defaultdict(count().__next__)

    def add(self, file: ResultFile, run: RunRecords) -> None:
        if run.id not in self.attributes:
            named = {_RENAMED.get(key, key): value for key, value in run.attributes.items()}
            self.attributes[run.id] = {**named, "run": run.id, "file": str(file.path)}
            self.itervars[run.id] = run.itervars
            self.config += [(run.id, key, value) for key, value in run.config]
        elif self.itervars[run.id] != run.itervars:
            first = self.attributes[run.id]["file"]
            raise InputError(f"run {run.id} has other iteration variables in {first}", file.path)
        self.scalars.add(run.id, self.scalars.codes(run.scalar_items), run.scalar_values)
        tokens = list(map(self.token_codes.__getitem__, run.parameter_tokens))
        self.parameters.add(run.id, self.parameters.codes(run.parameter_items), tokens)
        if run.bins:
            items, edges, counts = zip(*run.bins, strict=True)
            self.histograms.add(run.id, self.histograms.codes(items), edges, counts)
        if run.data_blocks:
            data = _vector_data(file, run)
            data = data[np.argsort(data[:, 0], kind="stable")]
            numbers = sorted(run.vectors)
            codes = self.vectors.codes(run.vectors[number][0] for number in numbers)
            self.vectors.add(run.id, codes[np.searchsorted(numbers, data[:, 0])], data[:, 1], data[:, 2])

    def parameter_frame(self) -> pd.DataFrame:
        frame = self.parameters.frame()
        codes = frame["value"].to_numpy(int)
        literals = [unquote(token) for token in self.token_codes]
        quantities = [_QUANTITY.fullmatch(literal) for literal in literals]
        units = np.array([match[2] if match else "" for match in quantities], object)[codes]
        frame["value"] = pd.Series([unquote(literal) for literal in literals], dtype=str).array.take(codes)
        frame["unit"] = frame["unit"].where(units == "", units)
        frame["number"] = np.array([float(match[1]) if match else np.nan for match in quantities])[codes]
        return frame

    def results(self) -> Results:
        attributes = pd.DataFrame(list(self.attributes.values()))
        identity = attributes.reindex(columns=_IDENTITY).astype({"run": str})
        identity[_INTEGER_ATTRIBUTES] = identity[_INTEGER_ATTRIBUTES].apply(_typed)
        itervars = pd.DataFrame(list(self.itervars.values()), index=identity.index)
        itervars = pd.DataFrame({name: _typed(itervars[name]) for name in itervars}, index=identity.index)
        itervars = itervars.rename(columns={name: f"{name}_itervar" for name in _IDENTITY})
        others = attributes.drop(columns=[*_IDENTITY, *itervars], errors="ignore")
        return Results(
            runs=pd.concat([identity, itervars, others], axis=1),
            scalars=self.scalars.frame(),
            parameters=self.parameter_frame(),
            vectors=self.vectors.frame(),
            histograms=self.histograms.frame(),
            config=pd.DataFrame(self.config, columns=["run", "key", "value"]),
            itervars=tuple(itervars.columns),
        )


def _natural_order(path: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path))]


def _files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        vectors = path.with_suffix(".vec")
        return [path, vectors] if path.suffix == ".sca" and vectors.is_file() else [path]
    found = [
        file
        for file in path.rglob("*")
        if file.suffix in (".sca", ".vec")
        and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    if not found:
        raise InputError("no .sca or .vec files in this folder", path)
    return sorted(found, key=_natural_order)


def load(sources: PathLike | Iterable[PathLike], vectors: bool = True) -> Results:
    """Reads result files, or all those below a folder. A .sca file brings the .vec file beside it.

    The runs of a list keep its order. Those of one folder are ordered by configuration and number.
    A run that a later campaign has outdated is read only if its file is named.
    """
    if isinstance(sources, str | os.PathLike):
        results = load([sources], vectors)
        return replace(results, runs=results.runs.sort_values(["config", "number"], ignore_index=True))
    files: dict[Path, bool] = {}  # whether each is named
    for source in (Path(source).absolute() for source in sources):
        for path in _files_of(source):
            files[path] = files.get(path, False) or not source.is_dir()
    loader = _Loader()
    marks = cache(lambda folder: {mark.name for mark in folder.glob(f"{OUTDATED}/*")})
    outdated: dict[str, Path] = {}
    for path, is_named in files.items():
        if vectors or path.suffix != ".vec":
            file = ResultFile(path)
            for run in file.runs:
                if is_named or run.id not in marks(path.parent):
                    loader.add(file, run)
                else:
                    outdated.setdefault(run.id, path)
    if outdated:
        logging.getLogger("cowsim").warning(
            "left out %d runs from earlier settings, such as %s", len(outdated), min(outdated.values())
        )
    return loader.results()
