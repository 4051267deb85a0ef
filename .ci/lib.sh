# Functions for the steps in .ci/steps.

# skip REASON ends the step as skipped, or as failed where CI=true.
skip() {
	echo "cannot run this step: $1" >&2
	[[ ${CI-} == true ]] && exit 1
	exit 77
}

# need PROGRAM PACKAGE... installs the Debian packages unless the program is there.
need() {
	command -v "$1" >/dev/null && return
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
	((EUID == 0)) || apt=(sudo -n "${apt[@]}")
	{ "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${@:2}"; } >/dev/null ||
		skip "$1 is missing; install Debian's ${*:2}"
}

# need_peers puts the peers' python, ruff, mypy and pytest in $peers.
need_peers() {
	[[ -n ${NMF_PEERS-} ]] || skip "micromamba is missing, and NMF_PEERS names no environment with the peers"
	peers=$NMF_PEERS/bin
}

# test_numerics FLAG... [PACKAGE...] runs the short tests of the packages whose results depend
# on the back end, without the data sets and the peers. Tests that need large
# matrices only to watch memory or files are left out, and any that ALSO_SKIP matches.
test_numerics() {
	local slow="BandsMatch|OutOfCore|TestMemory|OnlineNears|AllocateNothing${ALSO_SKIP:+|$ALSO_SKIP}"
	env -u NMF_DATA -u NMF_PEERS go test -short -vet=off -skip "$slow" "$@" ./kernels/... ./solvers/... ./internal/pass/... ./fuzz/{kernels,solvers}
}

# copy_repository DIR makes a git repository of the tracked files as they are now.
copy_repository() {
	mkdir "$1"
	git ls-files -z | xargs -0 cp --parents -t "$1"
	git -C "$1" init -q -b main
	git -C "$1" add -A
	git -C "$1" -c user.name=ci -c user.email=ci@localhost commit -qm copy
}
