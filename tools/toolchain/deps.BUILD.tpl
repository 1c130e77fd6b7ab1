load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

package(default_visibility = ["//visibility:public"])

TOOLS = "%{tools}"

PREFIX = TOOLS + "/cc"

# Library headers count as system headers, since Boost alone would put 16,000 files in each sandbox.
# The list of pinned versions stands in for them as the input that invalidates the cache.
filegroup(
    name = "stamp",
    srcs = ["pins"],
)

exports_files(["no_rpath.specs"])

cc_toolchain_config(
    name = "config",
    abi_libc_version = "glibc",
    abi_version = "gcc",
    compile_flags = [
        "-isystem",
        PREFIX + "/include",
        # Library headers put their __FILE__ into the binary, which must not depend on where the tools are.
        "-fmacro-prefix-map=" + PREFIX + "=/usr",
        "-fstack-protector-strong",
        "-pthread",
        "-Wall",
        "-Wextra",
        "-Werror",
        # Designated initialisers leave fields at their defaults on purpose.
        "-Wno-missing-field-initializers",
        # Prebuilt Abseil has this ABI only, so use CHECK and not assert.
        "-DNDEBUG",
    ],
    compiler = "gcc",
    cpu = "k8",
    cxx_builtin_include_directories = [PREFIX],
    cxx_flags = [
        "-std=c++23",
        # A false alarm on Asio's coroutine frames.
        "-Wno-mismatched-new-delete",
    ],
    dbg_compile_flags = ["-g"],
    host_system_name = "local",
    link_flags = [
        "-L" + PREFIX + "/lib",
        "-Wl,--as-needed",
        "-Wl,-z,relro,-z,now",
        "-pthread",
    ],
    link_libs = [
        "-lstdc++",
        "-lm",
        # Here, so that a relocatable binary can leave it out. conda's GCC adds the RPATH of its own prefix.
        "-Wl,-rpath," + TOOLS + "/prometheus-cpp/lib",
    ],
    opt_compile_flags = [
        "-O2",
        "-fno-plt",
        "-fno-semantic-interposition",
        "-D_FORTIFY_SOURCE=2",
        "-ffunction-sections",
        "-fdata-sections",
    ],
    opt_link_flags = ["-Wl,--gc-sections"],
    supports_start_end_lib = False,
    target_libc = "glibc",
    target_system_name = "local",
    tool_paths = {
        tool: PREFIX + "/bin/x86_64-conda-linux-gnu-" + tool
        for tool in ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]
    },
    toolchain_identifier = "conda-gcc",
)

cc_toolchain(
    name = "cc",
    all_files = ":stamp",
    compiler_files = ":stamp",
    dwp_files = ":stamp",
    linker_files = ":stamp",
    objcopy_files = ":stamp",
    strip_files = ":stamp",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    toolchain = ":cc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

cc_library(
    name = "absl",
    linkopts = "%{absl}",
    # Here, since every target uses Abseil. A toolchain's own files are built without the target's flags.
    textual_hdrs = select({
        "@//tools/toolchain:asan": ["@//tools/toolchain:precompiled"],
        "//conditions:default": [],
    }),
)

cc_library(
    name = "gtest_main",
    testonly = True,
    linkopts = [
        "-lgtest_main",
        "-lgmock",
        "-lgtest",
    ],
)

# The rest is for the layer that knows of the outside.
OUTSIDE = ["@//:operator_layer"]

cc_library(
    name = "boost",
    visibility = OUTSIDE,
)

cc_library(
    name = "json",
    visibility = OUTSIDE,
)

cc_library(
    name = "jemalloc",
    linkopts = ["-ljemalloc"],
    visibility = OUTSIDE,
)

cc_library(
    name = "openssl",
    linkopts = [
        "-lssl",
        "-lcrypto",
    ],
    visibility = OUTSIDE,
)

cc_library(
    name = "prometheus",
    hdrs = glob(["prometheus/include/**/*.h"]),
    includes = ["prometheus/include"],
    linkopts = [
        "-L" + TOOLS + "/prometheus-cpp/lib",
        "-lprometheus-cpp-core",
    ],
    visibility = OUTSIDE,
)

cc_library(
    name = "yaml",
    linkopts = ["-lyaml-cpp"],
    visibility = OUTSIDE,
)
