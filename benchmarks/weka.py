"""Run Weka, from Debian's `weka` package or the jar that WEKA_JAR names."""

import os
import subprocess
from pathlib import Path

import pandas as pd

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def arff(X: pd.DataFrame, y: pd.Series, training: pd.DataFrame) -> str:
    """X in Weka's format, with codes for names. Rows other than `training` get no class."""
    header, columns = ["@relation table"], []
    for position, (name, column) in enumerate(X.items()):
        if pd.api.types.is_numeric_dtype(column):
            header.append(f"@attribute f{position} numeric")
            columns.append(column)
        else:
            codes = {
                each: f"v{at}" for at, each in enumerate(sorted(training[name].dropna().unique()))
            }
            header.append(f"@attribute f{position} {{{','.join(codes.values())}}}")
            columns.append(column.map(codes))
    classes = {each: f"c{at}" for at, each in enumerate(sorted(y.unique()))}
    header.append(f"@attribute class {{{','.join(classes.values())}}}")
    table = pd.concat(columns, axis=1)
    table["class"] = y.map(classes) if X is training else None
    return "\n".join([*header, "@data", table.to_csv(header=False, index=False, na_rep="?")])


def run_weka(learner: str, *arguments: object) -> str:
    command = ["java", "-cp", JAR, f"weka.classifiers.trees.{learner}", *arguments]
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout
