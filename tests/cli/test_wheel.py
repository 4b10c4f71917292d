"""The wheel and the pre-commit hooks. pip only packs the program that was built."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from importlib import metadata
from pathlib import Path

from support import GCNREGS, ROOT, Case, assemble, kernel, run

TOOLS = os.environ.get("GCNREGS_WHEEL_TOOLS")  # A conda environment with scikit-build-core.
BUILT = os.path.dirname(GCNREGS)
SCRATCH = tempfile.TemporaryDirectory()
HOME = Path(SCRATCH.name)
CHECKOUT = HOME / "checkout"
ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if not key.startswith(("GIT_", "PYTHON"))},
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": str(HOME / "index"),
    "PIP_NO_CACHE_DIR": "1",
    "PIP_NO_COMPILE": "0",  # pip inverts this one: 0 is --no-compile.
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "CMAKE_ARGS": f"-DGCNREGS_WHEEL_PROGRAM={GCNREGS}",
    "PRE_COMMIT_HOME": str(HOME / "pre-commit"),
    "VIRTUALENV_OVERRIDE_APP_DATA": str(HOME / "virtualenv"),
}
BAD = kernel("gfx900", "v_mov_b32 v8, 0")
X86 = ".text\n.globl f\nf:\n  movq %rdi, %rax\n  ret\n"


def shell(*command, cwd=HOME, status=0, **variables):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env={**ENVIRONMENT, **variables}, text=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    )  # fmt: skip
    assert done.returncode == status, done.stdout[-3000:]
    return done.stdout


def commit(folder):
    shell("git", "init", "-q", cwd=folder)
    shell("git", "add", ".", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    shell("git", *identity, "commit", "-qm", "test", "--no-gpg-sign", cwd=folder)
    return shell("git", "rev-parse", "HEAD", cwd=folder).strip()


def make_index():
    """Zips the installed build backend into wheels, so that pip can isolate its build offline."""
    (HOME / "index").mkdir()
    site = next(Path(TOOLS).glob("lib/python*/site-packages"))
    for package in metadata.distributions(path=[str(site)]):
        name = f"{package.metadata['Name'].replace('-', '_')}-{package.version}-py3-none-any.whl"
        with zipfile.ZipFile(HOME / "index" / name, "w") as wheel:
            for file in package.files:
                if file.suffix != ".pyc" and file.parts[0] != ".." and (site / file).exists():
                    wheel.write(site / file, file)


def tearDownModule():
    SCRATCH.cleanup()


@unittest.skipUnless(TOOLS, "GCNREGS_WHEEL_TOOLS names no folder")
class Installed(Case):
    @classmethod
    def setUpClass(cls):
        make_index()
        for name in ("cmake", "python"):
            shutil.copytree(ROOT / name, CHECKOUT / name)
        for file in ROOT.iterdir():
            if file.is_file() and file.name != ".git":
                shutil.copy(file, CHECKOUT)
        cls.revision = commit(CHECKOUT)

    def test_the_wheel_works_in_a_fresh_environment(self):
        scripts = self.folder / "venv/bin"
        shell(sys.executable, "-m", "venv", scripts.parent)
        shell(scripts / "pip", "wheel", f"git+{CHECKOUT.as_uri()}", cwd=self.folder)
        (wheel,) = self.folder.glob("*.whl")
        version = run("--version").stdout.split()[1]
        self.assertRegex(wheel.name, rf"^gcnregs-{version}-py3-none-linux_\w+\.whl$")
        self.assertIn("gcnregs/py.typed", zipfile.ZipFile(wheel).namelist())
        licences = f"gcnregs-{version}.dist-info/licenses"
        notice = zipfile.ZipFile(wheel).read(f"{licences}/NOTICE").decode()
        for project in ("LLVM", "libarchive", "CLI11", "fmt"):
            self.assertIn(f"=\n{project}\n=", notice)
        shell(scripts / "pip", "install", wheel)
        source = self.write("k.s", BAD)
        for command in (["gcnregs"], ["python", "-m", "gcnregs"]):
            said = shell(*command, "check", source, status=1, PATH=str(scripts))
            self.assertIn("k.s:4:1: error:", said)
        self.assertNotIn("LLVM", shell("ldd", scripts / "gcnregs"))

        # The module takes its own program, and not another that is on the path.
        script = "import gcnregs as g; print(g.program(), g.check('k.s').findings[0].rule)"
        said = shell(scripts / "python", "-c", script, cwd=self.folder, PATH=BUILT)
        self.assertEqual(said, f"{scripts}/gcnregs vgpr-overflow\n")

    def test_the_hooks(self):
        self.write(
            ".pre-commit-config.yaml",
            f"repos:\n- repo: {CHECKOUT}\n  rev: {self.revision}\n"
            "  hooks: [{id: gcnregs-check}, {id: gcnregs}]\n",
        )
        self.write("cpu.S", X86)
        self.write("macros.s", ".macro clear r\n  v_mov_b32 v\\r, 0\n.endm\n")
        self.write("k.s", kernel("gfx900", '.include "macros.s"\nclear 7'))
        commit(self.folder)

        def hook(name, *files, **options):
            return shell("pre-commit", "run", name, "--files", *files, cwd=self.folder, **options)

        self.assertIn("Passed", hook("gcnregs-check", "cpu.S", "macros.s"))
        # These are the suffixes of docs/formats.md.
        names = [f"bad.{suffix}" for suffix in "s S asm ASM isa gcn amdgcn rocmasm clrx".split()]
        for name in names:
            self.write(name, BAD)
        names.append(assemble(self.folder / "bad.s", self.folder / "bad.hsaco", "gfx900").name)
        path = f"{BUILT}{os.pathsep}{os.environ['PATH']}"
        for said in (hook("gcnregs-check", *names, status=1),
                     hook("gcnregs", "cpu.S", *names, status=1, PATH=path)):  # fmt: skip
            self.assertEqual(said.count("error:"), len(names), said)
