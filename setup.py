"""Lists the packages. pyproject.toml cannot both find them and add templates/, which lies outside nbexplain/."""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["nbexplain*"]), "nbexplain.templates"])
