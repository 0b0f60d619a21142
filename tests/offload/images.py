"""The GPU code inside the library and the plugins: SPMD kernels, and no register spills."""

import struct
from typing import NamedTuple

from tap import BUILD, OFFLOAD_TAG, Skip, each, main

NVIDIA, AMD = 190, 224  # ELF's numbers for the machines
SPMD = 2
SYMBOL_TABLE = 2
FRAME_SIZE = 0x11  # the attribute in .nv.info that gives a function's bytes of stack
MODULES = [BUILD / "lib/.libs/libmetaopt.so"]
MODULES += sorted((BUILD / "problems/.libs").glob(f"*.{OFFLOAD_TAG}.so"))


class Section(NamedTuple):
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


class Image:
    def __init__(self, data):
        self.data = data
        (start,) = struct.unpack_from("<Q", data, 40)
        size, count, names = struct.unpack_from("<3H", data, 58)
        self.sections = [
            Section(*struct.unpack_from("<2I4QI", data, start + i * size)) for i in range(count)
        ]
        self.named = {self.text(self.sections[names], s.name): s for s in self.sections}

    def text(self, table, offset):
        return self.data[table.offset + offset : self.data.index(0, table.offset + offset)].decode()

    def objects(self, suffix):
        """The bytes of each symbol whose name ends so."""
        table = next(s for s in self.sections if s.kind == SYMBOL_TABLE)
        for at in range(table.offset, table.offset + table.size, 24):
            name, _, _, index, value, size = struct.unpack_from("<IBBHQQ", self.data, at)
            name = self.text(self.sections[table.link], name)
            if name.endswith(suffix):
                start = self.sections[index].offset + value - self.sections[index].address
                yield name, self.data[start : start + size]

    def frame_sizes(self):
        info = self.named[".nv.info"]
        at = info.offset
        while at < info.offset + info.size:
            form, attribute, length = struct.unpack_from("<BBH", self.data, at)
            if attribute == FRAME_SIZE:
                yield struct.unpack_from("<I", self.data, at + 8)[0]
            at += 4 + (length if form == 4 else 0)


def images_in(path, machine, architecture):
    if architecture not in OFFLOAD_TAG:
        raise Skip(f"not built for {architecture}NN")
    data = path.read_bytes()
    starts = [at for at in range(0, len(data), 4) if data.startswith(b"\x7fELF", at)]
    images = [Image(data[at:]) for at in starts if data[at + 18] == machine]
    assert len(images) == OFFLOAD_TAG.count(architecture)
    return images


def check_spmd(image):
    modes = {name: environment[2] for name, environment in image.objects("_kernel_environment")}
    assert modes and [name for name, mode in modes.items() if mode != SPMD] == []
    return len(modes)


@each([path.name for path in MODULES])
def nvidia_kernels_are_spmd_and_spill_nothing(name):
    for image in images_in(next(p for p in MODULES if p.name == name), NVIDIA, "sm_"):
        frames = list(image.frame_sizes())
        # A spill needs stack, so a kernel without any has none.
        assert len(frames) >= check_spmd(image) and max(frames) == 0, frames
        assert image.data[8] == 7, "clang's runtime refuses CUDA 13's header"


@each([path.name for path in MODULES])
def amd_kernels_are_spmd(name):
    for image in images_in(next(p for p in MODULES if p.name == name), AMD, "gfx"):
        check_spmd(image)


main()
