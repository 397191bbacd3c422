"""The state of a training run, saved so that an interruption at any moment loses little."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import srsly
from thinc.api import Optimizer, get_current_ops, to_numpy

from ..errors import DiscourseError

FORMAT_VERSION = 1


class Checkpoint:
    """The trained components' weights and the optimizer's moments, for the run `run_id` only."""

    def __init__(
        self, folder: Path, pipes: Mapping[str, Any], optimizer: Optimizer, run_id: str
    ) -> None:
        self.folder = folder
        self._file = folder / "state.msgpack"
        self._pipes = pipes
        self._optimizer = optimizer
        self._run_id = run_id
        # The optimizer knows layers by ids that differ between processes.
        self._ids: dict[str, int] = {}
        for name, pipe in pipes.items():
            for i, layer in enumerate(pipe.model.walk()):
                self._ids[f"{name}.{i}"] = layer.id
                for j, shim in enumerate(layer.shims):
                    self._ids[f"{name}.{i}.{j}"] = shim.id

    def save(self, steps: int) -> None:
        optimizer = self._optimizer
        moments = [
            (name, key[1], optimizer.nr_update[key], to_numpy(mean), to_numpy(optimizer.mom2[key]))
            for name, layer_id in self._ids.items()
            for key, mean in optimizer.mom1.items()
            if key[0] == layer_id
        ]
        models = {name: pipe.model.to_bytes() for name, pipe in self._pipes.items()}
        state = {"run": self._run_id, "steps": steps, "models": models, "moments": moments}
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = self._file.with_suffix(".partial")
        srsly.write_msgpack(partial, {"version": FORMAT_VERSION, **state})
        partial.replace(self._file)

    def restore(self) -> int:
        """Load the saved state, if there is one, and return how many steps it had taken."""
        if not self._file.exists():
            return 0
        state: Any = srsly.read_msgpack(self._file)
        if state.get("version", 1) > FORMAT_VERSION:
            raise DiscourseError(
                f"{self._file} is in format {state['version']}. Upgrade spacy-discourse."
            )
        if state["run"] != self._run_id:
            raise DiscourseError(
                f"{self.folder} holds an unfinished run with another config or corpus. "
                "Restore those to resume it, or delete that folder to start again."
            )
        for name, pipe in self._pipes.items():
            pipe.model.from_bytes(state["models"][name])
        ops: Any = get_current_ops()
        for name, parameter, updates, mean, variance in state["moments"]:
            key = (self._ids[name], parameter)
            self._optimizer.nr_update[key] = updates
            self._optimizer.mom1[key] = ops.asarray(mean.copy())
            self._optimizer.mom2[key] = ops.asarray(variance.copy())
        return state["steps"]

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
