"""Where the models run, and at what precision. One path serves CUDA, Apple's GPUs and the CPU."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import torch
from safetensors import SafetensorError

from inference.arrays import Image
from inference.backbones.hub import ModelUnavailableError

_MOST_CPU_LANES = 8
_GPU_BYTES_A_PICTURE = 32 * 10**6  # Generous for the largest backbone, with two batches at work.
_GPU_BATCH_RANGE = 8, 64  # A larger batch would hold up the first curves, and decoding is the limit anyway.

Batch = TypeVar("Batch")
Result = TypeVar("Result")
type Read = Callable[[Path, Device], torch.nn.Module]


@dataclass
class Device:
    kind: str
    name: str
    precision: torch.dtype
    batch_size: int
    lanes: int = 2  # How many batches run at once, so that one is prepared while another is computed.
    on_fallback: Callable[[str], None] = lambda _: None
    _models: WeakKeyDictionary[Any, tuple[Read, Path, bool]] = field(default_factory=WeakKeyDictionary)
    _falling_back: threading.Lock = field(default_factory=threading.Lock)

    def __str__(self) -> str:
        return f"{self.name} ({self.kind}, {str(self.precision).removeprefix('torch.')})"

    @property
    def attention(self) -> str:
        """transformers' name for the quickest kernel. In bfloat16 on a processor, the fused one is slower."""
        return "eager" if self.precision == torch.bfloat16 else "sdpa"

    def load(self, read: Read, folder: Path, *, is_text: bool = False) -> Any:
        """The model that `read` finds in the folder, on this device for as long as the device works.

        A text model stays in float32 on the processor, so that its large vocabulary stays on the disk.
        """
        model = self.with_cpu_fallback(lambda: self._loaded(read, folder, is_text))
        self._models[model] = read, folder, is_text
        return model

    def run(
        self, work: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[tuple[Batch, Result]]:
        """Each batch with its result, in order."""
        waiting: deque[tuple[Batch, Future[Result]]] = deque()
        with ThreadPoolExecutor(self.lanes, "inference") as pool:
            for batch in batches:
                waiting.append(
                    (batch, pool.submit(self.with_cpu_fallback, partial(torch.inference_mode()(work), batch)))
                )
                while waiting and (len(waiting) > self.lanes or waiting[0][1].done()):
                    first, result = waiting.popleft()
                    yield first, result.result()
            yield from ((batch, result.result()) for batch, result in waiting)

    def with_cpu_fallback(self, work: Callable[[], Result]) -> Result:
        """If `work` fails on a GPU, it runs again on the processor, and so does all later work."""
        with self._falling_back:
            kind = self.kind
        try:
            return work()
        except RuntimeError as error:
            if kind == "cpu":
                raise
            with self._falling_back:
                if self.kind != "cpu":
                    self._fall_back(error)
        return work()

    def pixels(
        self, images: Sequence[Image], mean: Sequence[float], deviation: Sequence[float]
    ) -> torch.Tensor:
        """A normalised batch (images, 3, height, width). It is sent as bytes, a quarter of the size."""
        batch, is_cuda = torch.from_numpy(np.stack(images)), self.kind == "cuda"
        batch = (batch.pin_memory() if is_cuda else batch).to(self.kind, non_blocking=is_cuda).float() / 255
        batch = (batch - batch.new_tensor(mean)) / batch.new_tensor(deviation)
        return batch.permute(0, 3, 1, 2).to(self.precision)

    def _loaded(self, read: Read, folder: Path, is_text: bool) -> Any:
        try:
            model = read(folder, self)
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            # In the hub's cache, a model's files lie two folders below the one that is its own.
            own = folder.parents[1] if folder.parent.name == "snapshots" else None
            remedy = f"Delete {own}, and it will be fetched again." if own else "Choose another folder."
            raise ModelUnavailableError(f"The model in {folder} is damaged. {remedy}") from error
        return model.to(self.kind, torch.float32 if is_text and self.kind == "cpu" else self.precision).eval()

    def _fall_back(self, error: RuntimeError) -> None:
        failed, cpu = self.name, _processor()
        self.kind, self.name, self.precision = cpu.kind, cpu.name, cpu.precision
        self.batch_size, self.lanes = cpu.batch_size, cpu.lanes
        for model, source in self._models.items():
            # Weights cannot be copied off a failed device, so they are read again. The model is changed in
            # place, because its owner keeps a reference to it.
            vars(model).update(vars(self._loaded(*source)))
        cause = str(error).strip().partition("\n")[0]
        self.on_fallback(f"{failed} failed ({cause}). The processor goes on from there, more slowly.")


@cache
def best_device() -> Device:
    if os.environ.get("CUTAWAY_DEVICE", "").lower() == "cpu":
        return _processor()
    if torch.cuda.is_available() and _runs_kernels("cuda"):
        free_bytes, _ = torch.cuda.mem_get_info()
        batch_size = int(np.clip(free_bytes // _GPU_BYTES_A_PICTURE, *_GPU_BATCH_RANGE))
        return Device("cuda", torch.cuda.get_device_name(), torch.float16, batch_size)
    if torch.backends.mps.is_available():
        return Device("mps", "Apple GPU", torch.float16, 32, lanes=1)  # Metal's queue is not for two threads.
    return _processor()


def torch_build() -> str:
    cuda = torch.version.cuda
    return f"{torch.__version__}, " + (f"for CUDA {cuda}" if cuda else "without CUDA")


def _processor() -> Device:
    abilities = torch.cpu.get_capabilities()
    # Where the processor lacks bfloat16, torch emulates it several times slower than float32.
    has_bfloat16 = abilities.get("amx_bf16") or abilities.get("avx512_bf16")
    name = str(abilities.get("cpu_name") or "Processor")
    # Threads that share a batch busy-wait for each other, which takes cores from the video decoders. So
    # each batch gets few threads, and several batches run at once.
    cores = min(max(torch.get_num_threads(), 2), os.process_cpu_count() or 1)
    lanes = min(cores, _MOST_CPU_LANES)
    torch.set_num_threads(cores // lanes)
    return Device("cpu", name, torch.bfloat16 if has_bfloat16 else torch.float32, 8, lanes)


def _runs_kernels(kind: str) -> bool:
    """A card older than this build of torch counts as available, and then fails at its first kernel."""
    try:
        return bool((torch.ones(1, device=kind) + 1).item() == 2)
    except RuntimeError:
        return False
