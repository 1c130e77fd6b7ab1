workspace(name = "spark_operator")

# Stand-ins for repositories that Bazel would download. They must precede the first load().
local_repository(
    name = "rules_cc",
    path = "tools/toolchain/stubs/rules_cc",
)

local_repository(
    name = "bazel_skylib",
    path = "tools/toolchain/stubs/bazel_skylib",
)

local_repository(
    name = "rules_python",
    path = "tools/toolchain/stubs/rules_python",
)

load("//tools/toolchain:deps.bzl", "conda_arm64_deps", "conda_deps")

conda_deps(name = "deps")

conda_arm64_deps(name = "deps_arm64")

# The first that fits is taken, and the second fits every platform.
register_toolchains(
    "//tools/toolchain:arm64_toolchain",
    "@deps//:toolchain",
)
