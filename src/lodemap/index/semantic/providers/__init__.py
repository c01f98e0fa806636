"""The embedders that come with lodemap: a local ONNX model, and an HTTP endpoint."""
