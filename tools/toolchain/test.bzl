"""The one shape that unit tests have here."""

def unit_test(name, deps, extra_srcs = [], data = []):
    """One test binary for all of a package's *_test.cc files, since linking and GoogleTest are slow.

    Args:
      name: The target's name.
      deps: The libraries under test.
      extra_srcs: Helpers that only this package's tests use.
      data: Files that the tests read.
    """
    native.cc_test(
        name = name,
        size = "small",
        srcs = native.glob(["*_test.cc"]) + extra_srcs,
        # Optimising a test costs far more time than it saves.
        copts = ["-O0", "-U_FORTIFY_SOURCE"],
        data = data,
        deps = deps + ["@deps//:gtest_main"],
    )
