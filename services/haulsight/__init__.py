"""Finds trucks in roadside pictures, names their companies and infers what they carry."""

import os

# Nothing phones home. These libraries read their switches on import, so they are set first.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Work is spread over the cores by frame; a BLAS pool under each frame's thread would only spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
