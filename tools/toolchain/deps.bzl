"""Wraps the conda-forge prefix that ./dev installs (compiler and libraries) as the repository @deps."""

_GCC = "/cc/bin/x86_64-conda-linux-gnu-gcc"
_TEST_ONLY = ["test", "mock", "matchers"]

def _specs_without_rpath(ctx, gcc):
    """conda's GCC adds its prefix to every RPATH through its specs file. No flag undoes that, but -specs overrides it."""
    specs = ctx.read(ctx.execute([gcc, "-print-file-name=specs"]).stdout.strip())
    before, _, after = specs.partition("-rpath /")
    return before + after[after.index("}"):]

def _conda_deps_impl(ctx):
    tools = ctx.os.environ.get("SPARK_OPERATOR_TOOLS", "")
    if not ctx.path(tools + _GCC).exists:
        fail("The pinned compiler is not installed. Run Bazel as: ./dev bazel ...")
    tools = str(ctx.path(tools).realpath)
    ctx.symlink(tools + "/cc/.pins", "pins")
    ctx.symlink(tools + "/prometheus-cpp/include/prometheus", "prometheus/include/prometheus")
    ctx.file("tools.bzl", "TOOLS = %r\n" % tools)
    ctx.file("no_rpath.specs", _specs_without_rpath(ctx, tools + _GCC), executable = False)
    absl = sorted([
        "-l" + library.basename[len("lib"):-len(".so")]
        for library in ctx.path(tools + "/cc/lib").readdir()
        if library.basename.startswith("libabsl_") and library.basename.endswith(".so") and
           not any([word in library.basename for word in _TEST_ONLY])
    ])
    ctx.template(
        "BUILD.bazel",
        ctx.attr._build,
        {"\"%{absl}\"": repr(absl), "%{tools}": tools},
        executable = False,
    )

conda_deps = repository_rule(
    implementation = _conda_deps_impl,
    environ = ["SPARK_OPERATOR_TOOLS"],
    local = True,
    attrs = {"_build": attr.label(default = "//tools/toolchain:deps.BUILD.tpl")},
)
