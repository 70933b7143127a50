"""Replay a student's stratified split or shuffled folds where the solution uses the default.

A student's code is parsed for literals, never run.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

SPLITTER_CLASSES = ("KFold", "StratifiedKFold")
RESAMPLING_CALLEES = {
    "train_test_split", "cross_val_score", "cross_validate", "cross_val_predict",
    "validation_curve", "learning_curve", "GridSearchCV", "RandomizedSearchCV",
}  # fmt: skip
_DEFAULT_FOLD_COUNT = 5


@dataclass(frozen=True)
class ResamplingOptions:
    """`shuffled_splitter` is one of `SPLITTER_CLASSES`, with its seed."""

    stratify: bool = False
    shuffled_splitter: tuple[str, int] | None = None

    def __bool__(self) -> bool:
        return self.stratify or self.shuffled_splitter is not None

    def exclude_specified(self, instructions: str) -> "ResamplingOptions":
        """Return the options that `instructions` do not mention, and so leave to the student."""
        text = instructions.casefold()
        class_name, _ = self.shuffled_splitter or ("", 0)
        specifies_folds = any(term in text for term in ("shuffl", "kfold", "cv=")) or (
            class_name == "KFold" and "stratif" in text
        )
        return ResamplingOptions(
            self.stratify and "stratif" not in text,
            None if specifies_folds else self.shuffled_splitter,
        )

    def wrap_callee(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return `function` with these options applied. The number of folds never changes."""

        def call_with_options(*arguments: Any, **keywords: Any) -> Any:
            if name == "train_test_split":
                if self.stratify and len(arguments) > 1:
                    keywords.setdefault("stratify", arguments[1])
            elif self.shuffled_splitter:
                from sklearn import model_selection

                class_name, seed = self.shuffled_splitter
                if isinstance(fold_count := keywords.get("cv", _DEFAULT_FOLD_COUNT), int):
                    splitter_class = getattr(model_selection, class_name)
                    keywords["cv"] = splitter_class(fold_count, shuffle=True, random_state=seed)
            return function(*arguments, **keywords)

        return call_with_options if self else function
