"""Writes the program binaries of the drivers from before ROCm, around code from llvm-mc."""

import struct


def elf(machine, sections, symbols=(), flags=0, note_segment=None):
    """A 32-bit ELF file. Sections are (name, type, flags, bytes); symbols (name, type, section)."""
    names = b"\0" + b"".join(name.encode() + b"\0" for name, _, _ in symbols)
    table = bytes(16)
    for name, kind, index in symbols:
        size = len(sections[index - 1][3])
        table += struct.pack(
            "<IIIBxH", names.index(name.encode() + b"\0"), 0, size, 16 | kind, index
        )
    sections = [*sections, (".symtab", 2, 0, table), (".strtab", 3, 0, names)]
    titles = b"\0" + b"".join(row[0].encode() + b"\0" for row in sections) + b".shstrtab\0"
    sections.append((".shstrtab", 3, 0, titles))

    segment = note_segment or b""
    body, headers = struct.pack("<8I", 4, 84, 0, 0, len(segment), 0, 0, 0) + segment, bytes(40)
    for name, kind, attributes, data in sections:
        link, entry = (len(sections) - 1, 16) if kind == 2 else (0, 0)
        title = titles.index(name.encode() + b"\0")
        headers += struct.pack(
            "<10I", title, kind, attributes, 0, 52 + len(body), len(data), link, 0, 4, entry
        )
        body += data + bytes(-len(data) % 4)
    counts = (52, 32, 1, 40, len(sections) + 1, len(sections))
    header = struct.pack("<HHIIIII6H", 2, machine, 1, 0, 52, 52 + len(body), flags, *counts)
    return b"\x7fELF\1\1\1" + bytes(9) + header + body + headers


def note(owner, kind, data):
    return struct.pack("<III", len(owner), len(data), kind) + owner + data


def header(rsrc1):
    """An amd_kernel_code_t."""
    return struct.pack("<IIH6xQ24xI", 1, 1, 1, 256, rsrc1).ljust(256, b"\0")


def catalyst(machine, code, vgprs, sgprs):
    info = struct.pack("<4I", 0x80001041, vgprs, 0x80001042, sgprs)
    inner = elf(0x7D, [(".text", 1, 0, code)], note_segment=note(b"ATI CAL\0", 1, info))
    return elf(machine, [(".text", 1, 6, inner)], [("__OpenCL_k_kernel", 2, 1)])


def amdcl2(device_code, code, rsrc1, isa=None, compiled=False):
    """With no ISA version, as the drivers before 1912.05 wrote it."""
    brig = [(".brig", 1, 0, b"HSA BRIG")] if compiled else []
    if isa is None:
        stub = struct.pack("<I12x", 16) + header(rsrc1) + code
        symbols = [("__ISA_&__OpenCL_k_kernel_binary", 2, 1)]
        return elf(0xAF5A, [(".text", 1, 6, stub), *brig], symbols, device_code)
    notes = note(b"AMD\0", 3, struct.pack("<HHIII", 0, 0, *isa))
    sections = [(".hsatext", 1, 7, header(rsrc1) + code), (".note", 7, 0, notes)]
    inner = elf(224, sections, [("&__OpenCL_k_kernel", 10, 1)])
    return elf(0xAF5A, [(".text", 1, 6, inner), *brig], flags=device_code)


def gallium(code, rsrc1):
    config = struct.pack("<6I", 0xB848, rsrc1, 0xB84C, 0x84, 0xB860, 0)
    inner = elf(0, [(".text", 1, 6, code), (".AMDGPU.config", 1, 0, config)], [("k", 0, 1)])
    size = len(inner)
    return struct.pack("<II1s9I", 1, 1, b"k", 0, 0, 0, 1, 0, 0, size, size + 4, size) + inner
