"""Load, faults and a soak, on the real control plane."""
