"""What a result was computed with."""

import platform
from importlib import metadata

_PACKAGES = (
    *("culturestat", "numpy", "pandas", "scipy", "pingouin", "statsmodels", "scikit-learn"),
    *("factor-analyzer", "nltk", "matplotlib", "torch", "transformers", "sentence-transformers", "peft"),
)


def package_version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def package_versions() -> dict[str, str]:
    """Python's version and that of each installed package that can change a number or a figure."""
    installed = {name: version for name in _PACKAGES if (version := package_version(name))}
    return {"python": platform.python_version(), **installed}
