"""Builds the image and the archive, and pushes the image. Only the standard library is used."""
