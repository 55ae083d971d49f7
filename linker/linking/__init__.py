"""From mentions to links. `pipeline` lists the stages in order, and `batch` has what they hand on."""
