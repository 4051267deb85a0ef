"""Builds the C library into the package. That takes Go and a C compiler."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

HERE = Path(__file__).resolve().parent
LIBRARY = {"win32": "nmf.dll", "darwin": "libnmf.dylib"}.get(sys.platform, "libnmf.so")


class BuildWithLibrary(build_py):
    def run(self) -> None:
        if not shutil.which("go"):
            sys.exit("Building gonmf needs Go 1.27 from go.dev. A wheel does not.")
        super().run()
        folder = (HERE if self.editable_mode else Path(self.build_lib)) / "gonmf"
        library = folder.resolve() / LIBRARY
        flags = ["-buildmode=c-shared", "-trimpath", "-ldflags=-s -w", f"-o={library}"]
        subprocess.run(
            ["go", "build", *flags, "./capi"],
            cwd=HERE.parent,
            env=os.environ | {"CGO_ENABLED": "1"},
            check=True,
        )
        library.with_suffix(".h").unlink(missing_ok=True)  # cgo's own, not capi/nmf.h
        if not self.editable_mode:
            shutil.copy(
                os.environ.get("GONMF_LICENSES", HERE.parent / "LICENSE"),
                folder / "LICENSE",
            )


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    """The library is tied to the platform, but ctypes frees it of Python's version."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    distclass=BinaryDistribution,
    cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython},
)
