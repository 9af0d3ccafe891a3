# Sourced by quickstart and test: installs the system packages that are missing, saying so.
# shellcheck shell=bash

# need DEBIAN_PACKAGE COMMAND...: notes the package unless the command succeeds.
missing=()
need() {
    local package=$1
    shift
    "$@" >/dev/null 2>&1 || missing+=("$package")
}

has_library() {
    PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$1"
}

need_to_build_and_run() {
    if ! command -v cargo >/dev/null; then
        echo "Rust is missing. Install it from https://rustup.rs and run this again." >&2
        exit 1
    fi
    # Elsewhere the Vulkan SDK or the GPU's driver brings all of this.
    [[ $(uname) == Linux ]] || return 0
    need g++ command -v c++
    need libvulkan1 has_library libvulkan.so.1
    need mesa-vulkan-drivers compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json'
}

install_missing() {
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents of these Debian packages and run this again: ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing missing system packages: ${missing[*]}" >&2
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
