"""Finding and loading pretrained models. The extra [neural] is imported on demand."""

import contextlib
import logging
import os
import warnings
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from clsi.errors import ClsiError
from clsi.messages import Message

_USUAL_WINDOW = 512


def require_extra() -> None:
    try:
        import torch  # noqa: F401
        import transformers  # noqa: F401
    except ImportError as error:
        raise ClsiError(Message("encoders.no_extra")) from error


def device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def use_onednn(model: Any) -> None:
    """Multiply with oneDNN on a CPU with AVX-512. MKL, the default, runs at half speed on those of AMD."""
    import torch

    suited = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
    if suited and model.device.type == "cpu" and model.dtype == torch.float32:
        for layer in model.modules():
            if type(layer) is torch.nn.Linear:
                layer.register_forward_pre_hook(lambda _, inputs: inputs[0].to_mkldnn())
                layer.register_forward_hook(lambda _, inputs, output: output.to_dense())


def drop_layers(model: Any, kept: int) -> None:
    """Spare the work of the layers after the first `kept`. A model that shares one layer keeps them all."""
    import torch

    for stack in list(model.modules()):
        if isinstance(stack, torch.nn.ModuleList) and len(stack) == model.config.num_hidden_layers:
            del stack[kept:]
            return


def anchored(name: str) -> str:
    """The name under which a hub model or a folder is found from any working folder."""
    folder = _folder(name)
    return str(folder.absolute()) if folder else name


def _folder(name: str) -> Path | None:
    """Where a model has come from another computer, its folder may be in the working folder instead."""
    path, written = Path(name).expanduser(), PureWindowsPath(name)
    places = [path, Path(written.name if written.anchor else written.as_posix())]
    return next((place for place in places if place.is_dir()), None)


def _require_findable(name: str) -> None:
    """A full path, of any system, names no model on the hub."""
    if PureWindowsPath(name).anchor and not _folder(name):
        raise ClsiError(Message("encoders.moved", name=name, folder=PureWindowsPath(name).name))


def window(tokeniser: Any, model: Any) -> int:
    """The most tokens that the model reads at once, special ones included."""
    positions = getattr(model.config, "max_position_embeddings", None)
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    if positions and (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1  # RoBERTa and its kin count from after the padding token's id
    # Where there is no limit, a configuration may say -1, and a tokeniser says 1e30.
    stated = [size for size in (positions, tokeniser.model_max_length) if size and 0 < size < 1e9]
    return int(min(stated, default=_USUAL_WINDOW))


def version(name: str) -> str:
    """A string that changes when the model does. A hub model that is not on disk yet is fetched."""
    if folder := _folder(name):
        files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
        return repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    _require_findable(name)
    if not _revision(name):
        load(name, "AutoModel")
    return f"{name}@{_revision(name)}"


def _revision(name: str) -> str | None:
    try:
        from huggingface_hub import try_to_load_from_cache
    except ImportError as error:
        raise ClsiError(Message("encoders.no_extra")) from error
    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise ClsiError(Message("encoders.no_such", name=name)) from error
    return Path(config).parent.name if isinstance(config, str) else None


def load(name: str, kind: str) -> tuple[Any, Any]:
    """The tokeniser and the frozen model, as the transformers class `kind`. A copy on disk comes first."""
    require_extra()
    _require_findable(name)
    try:
        tokeniser, model, missing = _read(name, kind, offline=True)
    except Exception as error:  # each file format and the hub's client raise kinds of their own
        if _folder(name) or not isinstance(error, OSError):
            raise ClsiError(Message("encoders.unloadable", name=name, cause=_cause(error))) from error
        tokeniser, model, missing = _download(name, kind)
    # transformers fills absent weights with random numbers. Of those, only the pooler's go unused here.
    if absent := sorted(key for key in missing if "pooler" not in key):
        raise ClsiError(Message("encoders.no_weights", name=name, part=absent[0]))
    return tokeniser, model.requires_grad_(False).eval().to(device())


def _download(name: str, kind: str) -> tuple[Any, Any, list[str]]:
    logging.getLogger(__name__).info(Message("encoders.downloading", name=name))
    try:
        return _read(name, kind, offline=False)
    except Exception as error:
        raise ClsiError(Message("encoders.not_downloaded", name=name, cause=_cause(error))) from error


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


def _read(name: str, kind: str, offline: bool) -> tuple[Any, Any, list[str]]:
    import transformers
    from huggingface_hub import constants
    from huggingface_hub.utils import enable_progress_bars

    # Even for a model on disk, the hub would be asked to convert its weights, and for a list for telemetry.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    constants.HF_HUB_DISABLE_TELEMETRY = True
    source, options = anchored(name), {"local_files_only": offline, "trust_remote_code": False}
    with quiet():
        if not offline:
            enable_progress_bars()
        model, report = getattr(transformers, kind).from_pretrained(
            source, output_loading_info=True, **options
        )
        tokeniser = transformers.AutoTokenizer.from_pretrained(source, **options)
    if len(tokeniser) <= len(tokeniser.all_special_ids):
        raise OSError(Message("encoders.no_vocabulary"))
    return tokeniser, model.float(), report["missing_keys"]


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Hold back the progress bars and advice of transformers, which are meant for programmers."""
    from transformers.utils import logging as chatter

    level, bars = chatter.get_verbosity(), chatter.is_progress_bar_enabled()
    hub = logging.getLogger("huggingface_hub")
    hub_level = hub.level
    with warnings.catch_warnings(action="ignore"):
        chatter.set_verbosity(logging.CRITICAL)
        chatter.disable_progress_bar()
        hub.setLevel(logging.CRITICAL)
        try:
            yield
        finally:
            hub.setLevel(hub_level)
            chatter.set_verbosity(level)
            if bars:
                chatter.enable_progress_bar()
