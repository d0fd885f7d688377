"""The public task sets, which come with the arckit package."""

from typing import Any

from kernel.errors import UserError

BUILT_IN = {
    "arc1-train": ("arcagi1", "train"),
    "arc1-eval": ("arcagi1", "eval"),
    "arc2-train": ("arcagi2", "train"),
    "arc2-eval": ("arcagi2", "eval"),
}


def built_in_documents(name: str) -> dict[str, Any]:
    """A set's tasks by id, in their JSON form."""
    try:
        from arckit.data import get_data_json  # Kaggle's image lacks it.
    except ImportError as error:
        raise UserError(f"{name}: the built-in sets need the arckit package: pip install arckit") from error
    version, part = BUILT_IN[name]
    return dict(get_data_json(version)[part])
