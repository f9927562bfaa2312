"""What every layer needs: refusals, progress, threads and compiled kernels."""
