# shellcheck shell=bash
# Shared by the scripts that set up a Debian machine and build partsim.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cpus=$(nproc)

# A tree that was configured in place cannot also be built from another folder.
if [ -f "$top/config.status" ]; then
    build=$top
else
    build=$top/${PARTSIM_BUILD:-build}
fi

build_packages=(autoconf automake gcc libc6-dev make gnuplot-nox
    libgsl-dev libiniparser-dev libjansson-dev libpg-query-dev libpq-dev)

# install_missing PACKAGE...: the build's packages, and these.
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian: assuming the likes of ${build_packages[*]} $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "${build_packages[@]}" "$@"; do
        # Any gnuplot will do, and Debian's variants of it exclude each other.
        if [ "$package" = gnuplot-nox ] && command -v gnuplot >/dev/null; then
            continue
        fi
        if [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) != ?i* ]]; then
            missing+=("$package")
        fi
    done
    if [ ${#missing[@]} -eq 0 ]; then
        return
    fi
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "Run this as root, then try again: apt-get install ${missing[*]}" >&2
            exit 3
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update || echo "Going on with the package lists at hand" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y -o DPkg::Lock::Timeout=120 --no-install-recommends install "${missing[@]}" >&2
}

# build_partsim [CONFIGURE_OPTION...]
build_partsim() {
    echo "Building in $build" >&2
    if [ ! -x "$top/configure" ] || [ ! -f "$top/Makefile.in" ]; then
        (cd "$top" && autoreconf -fi)
    fi
    mkdir -p "$build"
    if [ $# -gt 0 ] || [ ! -f "$build/Makefile" ]; then
        # By a relative path, which may lie in a folder with spaces in its name.
        (cd "$build" && "$(realpath --relative-to=. "$top")/configure" --quiet "$@")
    fi
    make -C "$build" -s -j"$cpus"
}
