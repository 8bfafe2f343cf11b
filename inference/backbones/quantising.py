"""Linear layers in 8 bits, which a processor without bfloat16 runs faster than float32.

No maintained library does this as well. Without compiling, torchao 0.18's layers took 13 to 30 times as long
as these on a processor with AVX2, and torch's own `quantize_dynamic` is deprecated and has one scale for a
whole batch. The operators used here are deprecated too, which is why requirements.txt bounds torch.
"""

import warnings

import torch
from torch import Tensor, nn

from inference.backbones.device import Device


def quantise(module: nn.Module, device: Device, *, even_with_bfloat16: bool = False) -> None:
    """Replaces its linear layers in place, on a device where that is quicker."""
    is_x86 = device.kind == "cpu" and torch.backends.quantized.engine == "x86"
    if is_x86 and (even_with_bfloat16 or device.precision != torch.bfloat16):
        _replace(module)


class _Int8Linear(nn.Module):
    """Weights are rounded to 8 bits once, and each row of the input at each call."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach().float()
        weight_scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-8) / 127
        zeros = torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            rounded = torch.quantize_per_channel(weight, weight_scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None)
        self._bias = zeros.float() if layer.bias is None else layer.bias.detach().float()

    def forward(self, state: Tensor) -> Tensor:
        # The kernel uses one scale for the whole input, so a row of large values would leave the other rows
        # too few levels. Dividing each row by its own maximum first gives every row the full range.
        row_scales = state.abs().amax(-1, keepdim=True).float() + 1e-8
        # Seven bits, since with eight the sums can overflow on a processor without VNNI. The step is fixed,
        # so that a row's result does not depend on the other rows of its batch.
        product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            state / row_scales, 1 / 63, 63, self._packed
        )
        return torch.addcmul(self._bias, product, row_scales, out=product).to(state.dtype)


def _replace(module: nn.Module) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, _Int8Linear(child))
        _replace(child)
