"""Which compiled package does not fit PyTorch or its CUDA, and which release of it would."""

import re

from builder.diagnose.advice import Advice, Adviser, Values, age
from builder.diagnose.causes import causes
from builder.needs.frameworks import FRAMEWORKS
from builder.support.tables import table_beside
from builder.support.versions import series

PACKAGES_FOLDER = r"(?:site|dist)-packages[\\/]+"


def package_in(text: str) -> str | None:
    """Return the package that a path, or a traceback that ends with it, belongs to."""
    # The folders above may be named after anything, as conda's environments often are after vLLM.
    *above, path = re.split(PACKAGES_FOLDER, text)
    if known := _last_known_package(path):
        return known
    folder = re.match(r"[a-z]\w*", path)
    return folder[0] if above and folder else None


def of_file(values: Values) -> Advice:
    """Advise on the package whose file is named just before the match."""
    path = re.split(r"[:(,]", values["before"])[-1]
    package = package_in(path)
    if package == "torch":
        return Advice("The libraries of two installations of PyTorch are mixed.", _fix_for(package))
    return _built_for_another(package, values)


def by_name(values: Values) -> Advice:
    """Advise on the package that the match itself names."""
    return _built_for_another(_last_known_package(values["package"]) or values["package"], values)


def of_module(values: Values) -> Advice | None:
    """Advise on a module that Windows cannot load, if the traceback shows it to be a companion's."""
    package = _last_known_package(f"{values['before']}importing{values['module']}:")
    return _built_for_another(package, values) if package else None


def both_versions(values: Values) -> Advice:
    """Advise on a package that names the PyTorch which it was built for, and the one that it finds."""
    package, wanted, torch = values["package"], values["wanted_torch"], values["torch"]
    said = f"{package} was built for PyTorch {wanted}, and {torch} is installed."
    if relation := age(torch, wanted):
        said += f" The installed one is the {relation}."
    elif torch.endswith("+cpu"):
        said += " That build has no CUDA."
    return Advice(said, f"Install PyTorch {wanted}, or change {package}. {_fix_for(package)}{_fitting(package, torch)}")


def both_cudas(values: Values) -> Advice:
    package, torchs, own = values["package"], values["torch_cuda"], values["package_cuda"]
    said = f"{package} was built for CUDA {own}, and PyTorch for the {age(torchs, own) or 'other'} {torchs}."
    index = f"https://download.pytorch.org/whl/cu{series(torchs).replace('.', '')}"
    return Advice(said, f"Install the same {package} again, with `--force-reinstall --no-deps --index-url {index}`.")


def bitsandbytes(values: Values) -> Advice:
    # 129 is 12.9.
    wanted = f"{values['cuda'][:-1]}.{values['cuda'][-1]}"
    said = f"This bitsandbytes has no binary for CUDA {wanted}."
    if shipped := re.findall(r"\d{1,3}\.\d", values.get("shipped", "")):
        said += f" It has them for {', '.join(shipped)}."
    return Advice(said)


def _built_for_another(package: str | None, values: Values) -> Advice:
    said = f"{package or 'A compiled package'} was built for another PyTorch than the one that is installed"
    torch = values.get("torch")
    if not torch:
        return Advice(f"{said}.", _fix_for(package))
    return Advice(f"{said}, {torch}.", _fix_for(package) + _fitting(package, torch))


def _fix_for(package: str | None) -> str:
    fixes: dict[str | None, str] = table_beside(__file__)["fixes"]
    return fixes.get(package, causes()["extension-abi-mismatch"].fix)


def _fitting(package: str | None, torch: str) -> str:
    """Return a sentence that names the package's release for this PyTorch, or nothing if the tables have none."""
    torch = series(torch)
    listed = table_beside(__file__)["series"].get(package, {})
    fitting = listed.get(torch) or FRAMEWORKS["torch"].companion_series(torch).get(package or "")
    return f" PyTorch {torch} takes {package} {fitting}." if fitting else ""


def _last_known_package(text: str) -> str | None:
    places: dict[str, int] = {}
    for package, pattern in table_beside(__file__)["names"].items():
        for match in re.finditer(pattern, text):
            places[package] = match.start()
    return max(places, key=places.__getitem__, default=None)


ADVISERS: dict[str, Adviser] = {
    "companion-of-file": of_file,
    "companion-by-name": by_name,
    "companion-of-module": of_module,
    "companion-versions": both_versions,
    "companion-cudas": both_cudas,
    "bitsandbytes": bitsandbytes,
}
