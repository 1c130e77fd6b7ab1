"""What the tests, the benchmarks and the fault runs share."""
