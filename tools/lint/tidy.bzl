"""Runs clang-tidy as one cached action for each source file."""

load("@deps//:tools.bzl", "TOOLS")

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target:
        return []

    # A unity library lists its sources as textual headers.
    files = getattr(ctx.rule.files, "srcs", []) + getattr(ctx.rule.files, "textual_hdrs", [])
    sources = [file for file in files if file.is_source and file.extension == "cc"]
    libraries = [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    visible = depset(transitive = [library[CcInfo].compilation_context.headers for library in libraries])
    headers = depset([file for file in visible.to_list() if file.extension != "cc"])
    stamps = []
    for source in sources:
        stamp = ctx.actions.declare_file("%s.tidy/%s.ok" % (target.label.name, source.short_path))
        ctx.actions.run(
            executable = ctx.file._script,
            arguments = [TOOLS, ctx.file._preamble.path, source.path, stamp.path, ctx.bin_dir.path],
            inputs = depset(
                [source, ctx.file._config, ctx.file._preamble],
                transitive = [headers],
            ),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_preamble": attr.label(default = "//tools/lint:preamble", allow_single_file = True),
        "_script": attr.label(default = "//tools/lint:tidy.sh", allow_single_file = True),
    },
)
