"""What every layer needs at run time: errors, safe writes, progress, workers."""
