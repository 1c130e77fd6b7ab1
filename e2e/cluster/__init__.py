"""A private one-node Kubernetes that lives as long as one command."""
