"""Pretrained text encoders of the BERT family, run on the CPU by ONNX Runtime."""
