"""Many runs of a model, on one process, a pool or a cluster."""
