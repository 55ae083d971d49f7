"""From a name to its hits. `run` has the retrievers in order."""
