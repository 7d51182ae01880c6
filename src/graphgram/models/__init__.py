"""Save a fitted estimator as a folder, and open it again. docs/predict.md has the formats."""

import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sklearn.exceptions import NotFittedError

from graphgram import __version__
from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.learning.estimators import from_model
from graphgram.learning.model import Model
from graphgram.models import folder as folders
from graphgram.models import linear
from graphgram.models.kernel_names import known_kernels
from graphgram.search.classifier import KernelClassifier

__all__ = ["load_model", "save_model"]

_DAMAGE = (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile)


def save_model(model: Any, folder: PathLike) -> list[Path]:
    """Save a fitted estimator for `load_model` and `graphgram predict`. Returns the files written.

    `model` is a `GraphRegressor`, a `GraphClassifier`, a `PreselectionSearchCV` or its
    `best_estimator_`. The folder holds no pickle and no code.
    """
    model = getattr(model, "best_estimator_", model)
    model = getattr(model, "model_", model)
    if isinstance(model, Model):
        return folders.write(Path(folder), 2, *model.to_arrays())
    if isinstance(model, KernelClassifier) and hasattr(model, "weights_"):
        return folders.write(Path(folder), 1, *linear.to_arrays(model))
    if type(model).__module__.startswith("graphgram.") and hasattr(model, "predict"):
        raise NotFittedError(f"this {type(model).__name__} has no fitted model to save")
    raise InputError(
        "save_model takes a GraphRegressor, a GraphClassifier, or a PreselectionSearchCV with "
        f"`refit`, and then the folder. It cannot save this {type(model).__name__}."
    )


def load_model(folder: PathLike, kernels: Any = ()) -> Any:
    """The estimator in a model's folder, or in the folder that `fit` or `select` wrote.

    Loading runs no code that the files name. If the model uses kernels of your own, pass their
    classes as `kernels`.
    """
    model = open_model(folder, kernels)
    return from_model(model) if isinstance(model, Model) else model


def open_model(folder: PathLike, kernels: Any = ()) -> KernelClassifier | Model:
    """As `load_model`, but format 2 comes without an estimator around it."""
    classes = known_kernels(kernels if isinstance(kernels, Iterable) else [kernels])
    head, description = folders.read_description(Path(folder))
    if (version := description.get("format_version")) not in (1, 2):
        raise InputError(
            f"{head}: the model has format version {version}, and graphgram {__version__} reads "
            "versions 1 and 2. Upgrade graphgram, or train the model again."
        )
    try:
        arrays = folders.read_arrays(head, description)
        if version == 2:
            folders.check_unedited(description, arrays)
            return Model.from_arrays(description, arrays, classes)
        classifier = linear.from_arrays(description, arrays, classes)
        folders.check_unedited(description, arrays)
        return classifier
    except InputError as error:
        raise InputError(f"{head}: {error}") from error
    except _DAMAGE as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(
            f"{head}: the model, of format version {version}, is damaged: {cause}"
        ) from error
