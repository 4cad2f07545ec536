"""Networks: trained with torch under one loop, and served as ONNX."""
