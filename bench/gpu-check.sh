#!/bin/sh
# The bundle's entry point. `run` checks the card; `run metaopt ...` is the command itself.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
links=$(mktemp -d)
trap 'rm -rf "$links"' EXIT

# The offload runtime opens libcuda.so, but a driver without a toolkit has only libcuda.so.1.
known=$(PATH=$PATH:/sbin ldconfig -p | sed -n 's|.*libcuda\.so\.1 .*64.* => \(.*\)/.*|\1|p')
for folder in $(echo "${LD_LIBRARY_PATH:-}" | tr : ' ') $known /usr/local/nvidia/lib64; do
    if [ -e "$folder/libcuda.so.1" ]; then
        ln -s "$folder/libcuda.so.1" "$links/libcuda.so"
        break
    fi
done
if [ ! -e "$links/libcuda.so" ]; then
    echo "gpu-check: found no NVIDIA driver (libcuda.so.1)" >&2
    exit 2
fi

program=gpu-check
if [ "${1:-}" = metaopt ]; then
    program=metaopt
    shift
else
    nvidia-smi --query-gpu=name,driver_version --format=csv,noheader 2>/dev/null || true
fi
LD_LIBRARY_PATH=$here/lib:$links${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
    OMP_TARGET_OFFLOAD=MANDATORY "$here/bin/$program" "$@"
