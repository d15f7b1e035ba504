# shellcheck shell=bash
# What the slow checks share: their folder, Debian's archive, and roots of other Debian systems.

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# work_in [FOLDER]: sets `work` to the folder that keeps roots, builds and caches between runs.
work_in() {
  work=$(realpath -m "${1:-$top/build/checks}")
  mkdir -p "$work"
}

# The archive that this machine's apt uses, unless DEBIAN_MIRROR names another.
debian_mirror() {
  local mirror=${DEBIAN_MIRROR:-}
  if [ -z "$mirror" ] && command -v apt-get >/dev/null; then
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  fi
  if [ -z "$mirror" ]; then
    echo "Set DEBIAN_MIRROR to the address of a mirror of Debian's archive, which ends in /debian." >&2
    return 1
  fi
  echo "${mirror%/}"
}

# make_root NAME SUITE: sets `root` to a fresh copy of a minimal Debian.
make_root() {
  local base=$work/$2 mirror
  root=$work/$1
  if [ ! -e "$base.made" ]; then
    "$top/scripts/packages" roots
    mirror=$(debian_mirror)
    rm -rf --one-file-system "$base"
    debootstrap --variant=minbase "$2" "$base" "$mirror" >"$base.log"
    mv "$base.log" "$base.made"
  fi
  rm -rf --one-file-system "$root"
  cp -a "$base" "$root"
}

# check_out FOLDER: the files of the last commit.
check_out() {
  rm -rf "$1"
  mkdir -p "$1"
  git -C "$top" archive HEAD | tar -x -C "$1"
}

# check_out_in_root: the last commit as /hdxbar of `root`, and micromamba for scripts/toolchain.
check_out_in_root() {
  check_out "$root/hdxbar"
  cp "$(command -v micromamba)" "$root/usr/bin"
}

# in_root USER COMMANDS: runs shell commands in `root`, with a clean environment but this machine's
# ways to reach its packages. All roots share a compiler cache. Mounts and processes end with it.
in_root() {
  local home=/tmp passed
  [ "$1" != root ] || home=/root
  mkdir -p "$work/ccache" "$root/root/.cache/ccache"
  install -m 644 /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
  [ ! -f /etc/pip.conf ] || cp /etc/pip.conf "$root/etc/"
  mapfile -t passed < <(env | grep -iE '^(PIP_(EXTRA_)?INDEX_URL|(https?|no)_proxy)=')
  # shellcheck disable=SC2016
  unshare --mount --pid --kill-child sh -ec '
    mount -t proc proc "$1/proc"
    mount -t tmpfs tmpfs "$1/dev/shm"
    mount --bind "$2" "$1/root/.cache/ccache"
    shift 2
    exec "$@"' sh "$root" "$work/ccache" \
    chroot --userspec="$1" "$root" env -i HOME="$home" LANG=C.UTF-8 \
    PATH=/hdxbar/build/toolchain/bin:/usr/sbin:/usr/bin MAMBA_SSL_VERIFY=/etc/host-certificates.crt \
    PIP_CERT=/etc/host-certificates.crt "${passed[@]}" bash -eo pipefail -c "$2" </dev/null
}

# apt_install PACKAGE...: in `root`.
apt_install() {
  in_root root "apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $* \\
      >/var/log/install.log 2>&1 || { tail /var/log/install.log; exit 1; }"
}

# same_predictions FOLDER ARGUMENT...: FOLDER has the results of `hdxbar run ARGUMENT... --out`. Its
# predictions must be those of the program that this checkout builds on this machine.
same_predictions() {
  local found=$1
  shift
  rm -rf "$work/expected"
  "$top/run" run "$@" --out "$work/expected" >/dev/null
  cmp "$work/expected/predictions.csv" "$found/predictions.csv"
  echo "All $(($(wc -l <"$found/predictions.csv") - 1)) predictions equal those on" \
    "$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release), $(uname -m)."
}
