"""A header precompiled by GCC, with the build's --copt flags."""

load("@deps//:tools.bzl", "TOOLS")

# Those of the toolchain's flags that change a header's meaning. -Winvalid-pch reports a mismatch.
_FLAGS = ["-std=c++23", "-DNDEBUG", "-fPIC", "-pthread", "-fstack-protector-strong", "-U_FORTIFY_SOURCE"]

def _precompiled_header_impl(ctx):
    # GCC looks for the result beside the header, so that must be among the outputs too.
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    compiled = ctx.actions.declare_file(header.basename + ".gch")
    ctx.actions.expand_template(template = ctx.file.src, output = header)
    ctx.actions.run(
        executable = TOOLS + "/cc/bin/x86_64-conda-linux-gnu-gcc",
        arguments = _FLAGS + ctx.fragments.cpp.copts +
                    ["-isystem", TOOLS + "/cc/include", "-x", "c++-header", header.path, "-o", compiled.path],
        inputs = [header, ctx.file._pins],
        outputs = [compiled],
        progress_message = "Precompiling " + ctx.file.src.short_path,
    )
    return [DefaultInfo(files = depset([header, compiled]))]

precompiled_header = rule(
    implementation = _precompiled_header_impl,
    attrs = {
        "src": attr.label(allow_single_file = [".h"]),
        "_pins": attr.label(default = "@deps//:stamp", allow_single_file = True),
    },
    fragments = ["cpp"],
)
