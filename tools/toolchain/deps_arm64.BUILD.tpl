load("@//tools/toolchain:gcc.bzl", "gcc_toolchain")

package(default_visibility = ["//visibility:public"])

TOOLS = "%{tools}"

LIBRARIES = TOOLS + "/libraries-arm64"

exports_files(["no_rpath.specs"])

gcc_toolchain(
    name = "cc",
    # The first two give the results of x86-64, where char is signed and a multiply-add is rounded twice.
    compile_flags = [
        "-fsigned-char",
        "-ffp-contract=off",
        # Notes on how GCC before 10 passed arguments.
        "-Wno-psabi",
    ],
    cpu = "aarch64",
    link_flags = ["-Wl,-rpath-link," + LIBRARIES + "/lib"],
    prefixes = [
        TOOLS + "/cc-arm64",
        LIBRARIES,
    ],
    rpath = LIBRARIES + "/lib",
    triple = "aarch64-conda-linux-gnu",
)

cc_library(
    name = "absl",
    linkopts = "%{absl}",
)
