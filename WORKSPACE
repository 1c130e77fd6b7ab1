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

load("//tools/toolchain:deps.bzl", "conda_deps")

conda_deps(name = "deps")

register_toolchains("@deps//:toolchain")
