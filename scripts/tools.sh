# Sourced by the other scripts, from the root of the project.

# Appended, because a conda environment also brings programs that must not hide the machine's own.
for bin in "$PWD"/.tools/*/bin; do PATH="$PATH:$bin"; done
export PATH="$PATH:/usr/sbin"

have() { command -v "$1" >/dev/null; }

from_debian() {
  [ "$1" != - ] && have apt-get || return 1
  local root=(env DEBIAN_FRONTEND=noninteractive)
  if [ "$(id -u)" != 0 ]; then
    have sudo || return 1
    root=(sudo "${root[@]}")
  fi
  "${root[@]}" apt-get update -qq || true # one unreachable source must not stop the install
  "${root[@]}" apt-get install -y -qq --no-install-recommends "$1"
}

from_conda_forge() {
  [ "$1" != - ] && have micromamba || return 1
  micromamba create -y -q -p "$PWD/.tools/$1" -c conda-forge "$1" && PATH="$PATH:$PWD/.tools/$1/bin"
}

# need PROGRAM DEBIAN_PACKAGE CONDA_FORGE_PACKAGE: puts PROGRAM on the PATH, or ends the script.
need() {
  have "$1" && return
  echo "Installing $1" >&2
  from_debian "$2" >&2 || from_conda_forge "$3" >&2 || true
  have "$1" && return
  echo "error: $1 is not on the PATH, and neither apt-get nor micromamba could install it. Install it and run this again." >&2
  exit 1
}

# build MODULE[,MODULE]: packages the modules, with no tests or checks.
build() {
  echo "Building $1" >&2
  mvn -B -q -ntp -Dquick -DskipTests -pl "$1" -am package >&2
}

# run_main MODULE CLASS [ARGUMENT...]: runs a main class under dev.headgate.MODULE. JAVA_OPTS adds JVM options.
run_main() {
  need redis-server redis-server redis-server
  need redis-cli redis-tools redis-server
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx4g -Djava.util.logging.config.file="$1/logging.properties" ${JAVA_OPTS:-} \
    -cp "$1/target/classes:$1/target/lib/*" "dev.headgate.$1.$2" "${@:3}"
}

run_benchmark() { run_main benchmarks "$@"; }

# own_repository FOLDER: makes a Maven repository to install into, with links to what Maven has downloaded before.
own_repository() {
  local cache="$HOME/.m2/repository"
  mkdir -p "$1"
  [ -d "$cache" ] || return 0
  cp -al "$cache/." "$1" 2>/dev/null || cp -a "$cache/." "$1"
  rm -rf "$1/dev/headgate"
  # Maven writes to its bookkeeping files in place.
  find "$1" -type f ! -name '*.jar' ! -name '*.pom' ! -name '*.tar.gz' ! -name '*.zip' -delete
}
