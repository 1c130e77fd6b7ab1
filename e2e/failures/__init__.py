"""Jobs that fail in the ways that people's do, and the recorder of their logs."""
