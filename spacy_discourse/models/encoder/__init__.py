"""The pretrained transformer with its LoRA adapters, on PyTorch or ONNX Runtime."""
