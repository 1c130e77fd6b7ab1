"""The one shape that unit tests have here."""

load(":unity.bzl", "unity_library")

# Optimising a test costs far more time than it saves.
UNOPTIMISED = ["-O0", "-U_FORTIFY_SOURCE"]

def unit_test(name, deps, extra_srcs = [], data = []):
    """One test binary for all of a package's *_test.cc files, since linking and GoogleTest are slow.

    Args:
      name: The target's name.
      deps: The libraries under test.
      extra_srcs: Helpers that only this package's tests use.
      data: Files that the tests read.
    """
    unity_library(
        name = name + "_cases",
        testonly = True,
        srcs = native.glob(["**/*_test.cc"]) + extra_srcs,
        copts = UNOPTIMISED,
        deps = deps + ["@deps//:gtest_main"],
        alwayslink = True,
    )

    # The timeout allows for the sanitizers on a busy machine.
    native.cc_test(name = name, size = "small", timeout = "moderate", data = data, deps = [name + "_cases"])
