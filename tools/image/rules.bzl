"""The rules behind //:image, //:dist and //:push. The work is done by the Python beside this file."""

load("@deps//:tools.bzl", "TOOLS")
load("//:version.bzl", "VERSION")

_PYTHON = TOOLS + "/image/bin/python"
_SOURCES = attr.label(default = "//tools/image:sources")

def relocatable_binary(name, **kwargs):
    """A cc_binary that names no path of this machine, and finds its libraries in ../lib.

    Args:
      name: The target's name.
      **kwargs: The rest, for cc_binary.
    """
    native.cc_binary(
        name = name,
        additional_linker_inputs = ["@deps//:specs"],
        features = ["-default_link_libs"],  # Those come with an RPATH into the tools' folder.
        linkopts = [
            "-specs=$(location @deps//:specs)",
            "-Wl,-rpath,$$ORIGIN/../lib",
            "-Wl,--strip-all",
            "-lstdc++",
            "-lm",
        ],
        **kwargs
    )

def _to_arm64_impl(_settings, _attr):
    return {"//command_line_option:platforms": ["//tools/toolchain:arm64"]}

_to_arm64 = transition(implementation = _to_arm64_impl, inputs = [], outputs = ["//command_line_option:platforms"])

def _run(ctx, module, output, arguments, inputs):
    ctx.actions.run(
        executable = _PYTHON,
        arguments = ["-BEs", "-m", "tools.image." + module, TOOLS, output.path] + arguments,
        inputs = depset(ctx.files._sources, transitive = [inputs]),
        outputs = [output],
        mnemonic = "Package",
    )
    return [DefaultInfo(files = depset([output]))]

def _bundle_impl(ctx):
    binaries = ["amd64=" + file.path for file in ctx.files.amd64] + ["arm64=" + file.path for file in ctx.files.arm64]
    others = [ctx.file.license] + ctx.files.data
    output = ctx.actions.declare_file(ctx.attr.file_name)
    arguments = [VERSION] + [file.path for file in others] + binaries
    return _run(ctx, ctx.attr.format, output, arguments, depset(others + ctx.files.amd64 + ctx.files.arm64))

bundle = rule(
    doc = "Packs a relocatable binary and its libraries as an OCI image, or for one architecture as an archive.",
    implementation = _bundle_impl,
    attrs = {
        "amd64": attr.label(allow_single_file = True),
        "arm64": attr.label(allow_single_file = True, cfg = _to_arm64),
        "data": attr.label_list(allow_files = True),
        "file_name": attr.string(),
        "format": attr.string(values = ["oci", "dist"]),
        "license": attr.label(allow_single_file = True),
        "_sources": _SOURCES,
    },
)

def _push_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(script, is_executable = True, content = "\n".join([
        "#!/bin/sh",
        'cd "$0.runfiles/%s" || exit' % ctx.workspace_name,
        "exec '%s' -BEs -m tools.image.push '%s' '%s' \"$@\"\n" % (_PYTHON, TOOLS, ctx.file.image.short_path),
    ]))
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([ctx.file.image] + ctx.files._sources))]

push = rule(
    doc = "Pushes an OCI image to the reference that it is run with.",
    implementation = _push_impl,
    executable = True,
    attrs = {"image": attr.label(allow_single_file = True), "_sources": _SOURCES},
)
