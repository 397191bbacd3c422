"""Writes an encoder's layers as an ONNX graph whose matrix products run in int8.

RoBERTa has a few channels and a few tokens with huge values, and one scale for a whole tensor
would round the rest away. So each input is centred, its channels' ranges are shared with the
weights (Xiao et al. 2023, SmoothQuant), and the widest input is scaled token by token.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from .backbone import Backbone
from .interface import Pieces

# Without VNNI, x86 sums pairs of products in 16 bits, which weights of 8 bits could overflow.
_WEIGHT_LIMIT = 63
_TINY = 1e-3
_CONTRIB = "com.microsoft"

# Shows which channels run large. They are much the same on any English.
CALIBRATION_TEXT = (
    "The harbour authority said on Tuesday that it would close two of its five docks after a "
    "storm damaged the sea wall. Shares in Norvale Shipping Inc. fell 4.5% to $12.80, their lowest "
    'level since March 1998. "We don\'t expect to reopen before the summer," a spokeswoman told '
    "reporters, adding that talks with insurers had broken down. Mara Quill (born 1921 in Lisbon) "
    "studied chemistry, married twice and later founded a school for nurses; its library is named "
    "after her. So I got there late, right? And the guy at the desk goes, um, sorry, we're full. "
    "Could you send me the revised figures by 3 pm tomorrow? Thanks! Chop the onions, fry them "
    "gently for ten minutes, and then stir in the rice. A 54-year-old man was admitted with fever "
    "and chest pain, but no cough. Samples were dried at 60 degrees and weighed, as Table 2 shows. "
    "When she finally opened the door, the room was dark and the fire had gone out. If the court "
    "finds that the contract was void, neither party may recover its costs."
)


@torch.no_grad()
def quantize_backbone(backbone: Backbone, calibration: Pieces) -> bytes:
    """A graph from `embedded` to `top` and `frozen`, all (1, pieces, width), with LoRA merged."""
    graph = _Graph()
    heads = backbone.encoder.config.num_attention_heads
    sample = backbone.embed(calibration)
    hidden = ["embedded"]
    for layer in backbone.encoder.encoder.layer:
        seen, sample = _observed(layer, sample)
        hidden.append(_add_layer(graph, layer, hidden[-1], seen, heads))
    outputs = {
        "top": graph.add("Div", graph.add("Sub", hidden[-1], backbone.mean), backbone.spread),
        "frozen": hidden[backbone.frozen_layers],
    }
    graph.nodes += [helper.make_node("Identity", [node], [name]) for name, node in outputs.items()]
    ends = [
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, "pieces", backbone.width])
        for name in ("embedded", *outputs)
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", ends[:1], ends[1:]),
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
    )
    model.graph.initializer.extend(graph.constants)
    return model.SerializeToString()


def _observed(layer: Any, sample: Tensor) -> tuple[dict[nn.Module, Tensor], Tensor]:
    """What each of a layer's modules is given on the sample, and what the layer makes of it."""
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        module.register_forward_pre_hook(lambda own, inputs: seen.update({own: inputs[0][0]}))
        for module in layer.modules()
        if hasattr(module, "weight")
    ]
    try:
        return seen, layer(sample)
    finally:
        for hook in hooks:
            hook.remove()


def _add_layer(
    graph: "_Graph", layer: Any, hidden: str, seen: Mapping[nn.Module, Tensor], heads: int
) -> str:
    attention, mixed = layer.attention.self, layer.attention.output
    roles = [attention.query, attention.key, attention.value]
    joint = graph.linear(hidden, roles, seen[roles[0]])
    parts = [f"{joint}.{role}" for role in ("query", "key", "value")]
    graph.nodes.append(helper.make_node("Split", [joint], parts, axis=2))
    context = graph.add("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=heads)
    hidden = graph.norm(graph.linear(context, [mixed.dense], seen[mixed.dense]), hidden, mixed)
    up, down = layer.intermediate.dense, layer.output.dense
    wide = graph.add("Gelu", graph.linear(hidden, [up], seen[up]), domain=_CONTRIB)
    return graph.norm(graph.linear_by_token(wide, down), hidden, layer.output)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Tensor) -> str:
        name = f"constant{len(self.constants)}"
        array = numpy.ascontiguousarray(value.detach().numpy())
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def norm(self, update: str, residual: str, owner: Any) -> str:
        norm = owner.LayerNorm
        inputs = update, residual, norm.weight, norm.bias
        return self.add("SkipLayerNormalization", *inputs, domain=_CONTRIB, epsilon=norm.eps)

    def linear(self, inputs: str, modules: Sequence[Any], sample: Tensor) -> str:
        """The modules' outputs side by side."""
        weight, bias = (
            torch.cat([getattr(x, name) for x in modules]) for name in ("weight", "bias")
        )
        centre = sample.mean(dim=0)
        reach = (sample - centre).abs().amax(dim=0)
        reach = reach.clamp(min=max(reach.median().item() / 2, _TINY))
        smooth = (reach / weight.abs().amax(dim=0).clamp(min=_TINY)).sqrt()
        inputs = self.add("Mul", self.add("Sub", inputs, centre), 1 / smooth)
        return self._product(inputs, weight * smooth, "", bias + weight @ centre)

    def linear_by_token(self, inputs: str, module: Any) -> str:
        """For GELU's output, which is never far below zero."""
        peak = self.add("Max", self.add("ReduceMax", inputs, axes=[2]), torch.tensor([0.2]))
        product = self._product(self.add("Div", inputs, peak), module.weight)
        return self.add("Add", self.add("Mul", product, peak), module.bias)

    def _product(self, inputs: str, weight: Tensor, *rest: str | Tensor) -> str:
        scale = weight.abs().amax(dim=1).clamp(min=1e-8) / _WEIGHT_LIMIT
        whole = (weight / scale[:, None]).round().to(torch.int8).T
        return self.add("DynamicQuantizeMatMul", inputs, whole, scale, *rest, domain=_CONTRIB)
