"""./dev run: one application, from its manifest to its outcome."""
