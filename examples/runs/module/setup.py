from setuptools import Extension, setup

setup(name="shape", py_modules=[], ext_modules=[Extension("shape", ["shape.c"])])
