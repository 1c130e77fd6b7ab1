"""The flags that the native and the cross compiler share."""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

def gcc_toolchain(name, cpu, triple, prefixes, rpath, compile_flags = [], link_flags = []):
    """A cc_toolchain for conda's GCC. The package must have a file `pins`, which lists the pinned versions.

    Args:
      name: The target's name.
      cpu: Bazel's name for the architecture.
      triple: What the names of the compiler's programs begin with.
      prefixes: The environments that have headers. The first has the compiler, and the last the libraries to link.
      rpath: Where a binary that is not relocatable looks for libraries.
      compile_flags: More flags for this architecture.
      link_flags: Likewise.
    """

    # Library headers count as system headers, since Boost alone would put 16,000 files in each sandbox.
    # The list of pinned versions stands in for them as the input that invalidates the cache.
    native.filegroup(name = "stamp", srcs = ["pins"])

    includes = []
    for prefix in prefixes:
        # Library headers put their __FILE__ into the binary, which must not depend on where the tools are.
        includes += ["-isystem", prefix + "/include", "-fmacro-prefix-map=" + prefix + "=/usr"]

    cc_toolchain_config(
        name = "config",
        abi_libc_version = "glibc",
        abi_version = "gcc",
        compile_flags = includes + [
            "-fstack-protector-strong",
            "-pthread",
            "-Wall",
            "-Wextra",
            "-Werror",
            # Designated initialisers leave fields at their defaults on purpose.
            "-Wno-missing-field-initializers",
            # Prebuilt Abseil has this ABI only, so use CHECK and not assert.
            "-DNDEBUG",
        ] + compile_flags,
        compiler = "gcc",
        cpu = cpu,
        cxx_builtin_include_directories = prefixes,
        cxx_flags = [
            "-std=c++23",
            # A false alarm on Asio's coroutine frames.
            "-Wno-mismatched-new-delete",
        ],
        dbg_compile_flags = ["-g"],
        host_system_name = "local",
        link_flags = [
            "-L" + prefixes[-1] + "/lib",
            "-Wl,--as-needed",
            "-Wl,-z,relro,-z,now",
            "-pthread",
        ] + link_flags,
        link_libs = [
            "-lstdc++",
            "-lm",
            # Here, so that a relocatable binary can leave it out.
            "-Wl,-rpath," + rpath,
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
            tool: "%s/bin/%s-%s" % (prefixes[0], triple, tool)
            for tool in ["ar", "cpp", "dwp", "gcc", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]
        },
        toolchain_identifier = "conda-gcc",
    )

    native.cc_toolchain(
        name = name,
        all_files = ":stamp",
        compiler_files = ":stamp",
        dwp_files = ":stamp",
        linker_files = ":stamp",
        objcopy_files = ":stamp",
        strip_files = ":stamp",
        toolchain_config = ":config",
    )
