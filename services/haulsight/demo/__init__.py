"""A drawn road with invented fleets, for trying the pipeline without photos."""
