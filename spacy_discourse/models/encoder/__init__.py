"""The pretrained transformer that every head shares.

`interface` says what an encoder does, `torch_encoder` and `onnx_encoder` do it, and `precision`
chooses between them. `transformer` wraps them as a Thinc model, which `listeners` connect to heads.
"""
