#!/usr/bin/env bash
# build_jar.sh TOOLS JAR SOURCE...: compiles for Java 8 against Spark 3.5. The same sources give the same bytes.
set -euo pipefail
export LC_ALL=C
tools=$1 jar=$PWD/$2
jdk=$tools/jdk/lib/jvm/bin
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

libraries=("$tools"/spark-3/lib/python3.12/site-packages/pyspark/jars/{spark-{core,common-utils,tags}_,scala-{library,reflect},slf4j-api,jsr305,metrics-core,hadoop-client-api,jackson-{annotations,databind}}*.jar)
"$jdk/javac" -J-XX:TieredStopAtLevel=1 --release 8 -encoding UTF-8 -proc:none -g:source,lines -Xlint:all -Werror \
  -classpath "$(IFS=: && echo "${libraries[*]}")" -d "$work" "${@:3}"
cd "$work"
"$jdk/jar" --create --file "$jar" --no-manifest --date 2000-01-01T00:00:00Z sparkoperator/listener/*.class
