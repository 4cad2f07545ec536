"""The pipeline step, and the Faust worker that runs it."""
