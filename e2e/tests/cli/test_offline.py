"""render and validate, held against kubectl, the API server and the running operator."""

import json
import subprocess

import pytest
import yaml

from e2e.cluster.processes import run
from e2e.support.applications import application
from e2e.support.operator_process import ROOT, binary

pytestmark = pytest.mark.sanitized

EXAMPLES = sorted((ROOT / "examples").glob("*.yaml"))
HEAD = """apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: job}
spec:
  runtimeVersions: {sparkVersion: 4.1.2}
  sparkConf:
    spark.kubernetes.container.image: i
"""


def offline(*words, stdin=b""):
    done = subprocess.run([binary(), *map(str, words)], input=stdin, capture_output=True, env={})
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def covers(stored, rendered):
    """The server adds defaults and its own volume, and leaves out what is empty."""
    if isinstance(rendered, dict):
        return all(covers((stored or {}).get(key), value) for key, value in rendered.items())
    if isinstance(rendered, list):
        return len(stored) >= len(rendered) and all(map(covers, stored, rendered))
    return stored == rendered


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_is_clean_and_gets_the_objects_that_render_prints(site, example):
    assert offline("validate", "--strict", "-f", example) == (0, "1 resource, 0 errors, 0 warnings\n", "")
    *_, resource = yaml.safe_load_all(example.read_text())
    resource["spec"]["sparkConf"]["spark.kubernetes.scheduler.name"] = "simulated"
    created = run("kubectl", "create", "-n", site.namespace, "-o", "json", "-f", "-", stdin=json.dumps(resource))
    name = resource["metadata"]["name"]
    if resource["spec"].get("suspend"):
        site.waits_for("Suspended", name)
        site.api.call("PATCH", site.path(name=name), {"spec": {"suspend": False}})
    mirror = site.cluster.clusters if resource["kind"] == "SparkCluster" else site.cluster.applications
    states = ("DriverRequested", "MasterNotReady")
    status = mirror.wait(
        site.namespace, name, lambda item: any(each in str(item.get("status")) for each in states), "its objects"
    )
    assert "Warnings" not in str(status["status"])
    for item in json.loads(offline("render", "-f", "-", "-o", "json", stdin=created.encode())[1])["items"]:
        stored = site.kubectl("get", item["kind"], item["metadata"]["name"], "-o", "json")
        assert covers(json.loads(stored), item), item


def test_rendered_yaml_means_the_same_as_the_json_to_kubectl_and_others():
    awkward = [
        "yes",
        "1e3",
        "0755",
        "1:30",
        "2026-01-01",
        "",
        " a",
        "a: b",
        "a #b",
        "null",
        "=",
        "é😀\x7f",
        "a\n b\n",
        "a\n\n",
    ]
    given = json.dumps(
        application("job", driverArgs=awkward, configMapSpecs=[{"name": "a", "data": {"on": "a\tb\r\n"}}])
    ).encode()
    items = json.loads(offline("render", "-f", "-", "-o", "json", stdin=given)[1])["items"]
    text = offline("render", "-f", "-", stdin=given)[1]
    assert list(yaml.safe_load_all(text)) == items
    arguments = run(
        "kubectl", "create", "--dry-run=client", "-o", "jsonpath={.spec.containers[0].args}", "-f", "-", stdin=text
    )
    assert json.loads(arguments)[-len(awkward) :] == awkward


SPELLINGS = """
plain: [y, N, yes, No, on, OFF, true, tRUE, ~, null, nULL, 1, +1, -0, 007, 089, 0o17, 0x1F, 0b11, 1_000, _1, 1.0, 4.10,
  .5, 5., 1e3, 1e, 1e999, -, 1.2.3, 1:30, 2026-01-01, 2026-01-01T00:00:00Z, 0x, 512m, 9223372036854775807, =, <<]
quoted: ['yes', "1", 'it''s', "\\t\\x41\\u00e9\\U0001F600\\\\\\"", '~', "a
  b", "a\\
  b"]
tagged: [!!str 1, !!int "2", !!float 3, !!bool "yes", !!binary aGk=, !other 4]
keys: {on: a, 'off': b, 1: c, 0x10: d, 1.5: e, '<<': f}
twice: {a: 1, a: 2}
empty:
literal: |
  a
    b

folded: >-
  a
  b

  c
kept: |+
  a

indented: |2
    a
long: a
  b # c
base: &base {a: 1, b: 1}
other: &other {b: 2, c: 2}
word: &word on
again: [*base, *word]
after: {<<: *base, a: 3}
before: {a: 3, <<: *base}
several: {<<: [*base, *other]}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_yaml_means_what_it_means_to_kubectl(cluster, tmp_path, encoding, line_end):
    """The executors' template may hold anything, and reaches the objects as it was read."""
    indented = "".join(f"        {line}\n" for line in SPELLINGS.splitlines())
    text = f"# é\n---\n{HEAD}  executorSpec:\n    podTemplateSpec:\n      spec:\n{indented}"
    (file := tmp_path / "job.yaml").write_bytes(text.replace("\n", line_end).encode(encoding))
    read = json.loads(run("kubectl", "create", "--dry-run=client", "--validate=false", "-o", "json", "-f", file))
    want = {
        key: value
        for key, value in read["spec"]["executorSpec"]["podTemplateSpec"]["spec"].items()
        if value is not None
    }
    items = json.loads(offline("render", "-f", file, "-o", "json")[1])["items"]
    (got,) = (
        json.loads(item["data"]["podspec-configmap-key"]) for item in items if "podspec" in item["metadata"]["name"]
    )
    assert got["spec"] == want


@pytest.mark.parametrize(
    "more",
    [
        "    a: 1",
        "    a: yes",
        "    a: [b]",
        "    a:",
        "  suspend: 'true'",
        "  suspend: on",
        "  driverArgs: [1]",
        "  driverArgs: a",
        "  jars: [a]",
        "  deploymentMode: cluster",
        "  configMapSpecs: [{}]",
        "  applicationTolerations: {ttlAfterStopMillis: 1e3}",
        "  applicationTolerations: {ttlAfterStopMillis: 1.5}",
        "  applicationTolerations: {ttlAfterStopMillis: 9223372036854775808}",
        "  unknown: a",
        "\tjars: a",
        "  jars: 'local://a",
        "  jars: a: b",
        "  mainClass: @a",
        "  mainClass: {{A}}",
        "  mainClass: *a",
        " jars: a",
    ],
)
def test_validate_refuses_what_kubectl_and_the_server_refuse(cluster, more):
    text = f"{HEAD}{more}\n".encode()
    server = subprocess.run(
        ["kubectl", "apply", "--dry-run=server", "--validate=warn", "-f", "-"], input=text, capture_output=True
    )
    code, _, report = offline("validate", "-f", "-", stdin=text)
    assert code == server.returncode, report + server.stderr.decode()


def test_files_folders_and_standard_input_are_all_checked(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/two.yml").write_text(
        f"{HEAD}---\n{{apiVersion: v1, kind: Secret}}\n---\n{HEAD}    spark.driver.memory: 2Gi\n"
    )
    (tmp_path / "list.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": [application("a")]}))
    for skipped in ("notes.txt", ".hidden.yaml"):
        (tmp_path / skipped).write_text("[")
    code, output, report = offline("validate", "-f", tmp_path, "-f", "-", stdin=f'{HEAD}  "a\\nb": c\n'.encode())
    assert (code, output) == (1, "")
    assert report.splitlines() == [
        f'{tmp_path}/deep/two.yml:18: error: spec.sparkConf[spark.driver.memory]: "2Gi" is not a size: '
        "use a whole number and k, m, g or t, as in 512m or 2g",
        r"<stdin>:8: warning: spec.a\nb: unknown field",
        "spark-operator validate: 4 resources, 1 error, 1 warning",
    ]


@pytest.mark.parametrize(
    ("words", "stdin", "code"),
    [
        (["validate", "-f", "-"], HEAD + "  unknown: a", 0),
        (["validate", "--strict", "-f", "-"], HEAD + "  unknown: a", 1),
        (["validate", "-f", "-"], "# nothing", 1),
        (["render", "-f", "-"], HEAD + "---\n[", 1),
        (["render", "-f", "-", "-f", "/no/such.yaml"], HEAD, 2),
        (["render", "-f", "/dev/zero"], "", 2),
        (["render", "-f", "-", "-o", "xml"], HEAD, 2),
        (["validate"], HEAD, 2),
    ],
)
def test_the_exit_code_suits_ci_and_a_failure_prints_no_objects(words, stdin, code):
    got, output, report = offline(*words, stdin=stdin.encode())
    assert (got, bool(output), bool(report)) == (code, code == 0, True)
