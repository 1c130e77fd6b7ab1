"""The release's version, for the binary, the image and the archive. A test holds the chart to it."""

VERSION = "0.1.0"
