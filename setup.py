"""The optional C kernels. setup.cfg has the rest."""

from pathlib import Path

from setuptools import Extension, setup

SOURCES = Path("components/spacy_crf/kernels/c")

setup(
    ext_modules=[
        Extension(
            "spacy_crf.kernels._compiled",
            [(SOURCES / "module.c").as_posix()],
            depends=[header.as_posix() for header in SOURCES.glob("*.h")],
            extra_compile_args=["-O3", "-g0", "-fno-trapping-math", "-fno-math-errno"],
            py_limited_api=True,  # one binary serves every Python from 3.11 on
            optional=True,  # without GCC or Clang, NumPy does the work
        )
    ]
)
