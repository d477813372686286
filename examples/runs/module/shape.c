#include <Python.h>

static PyObject* excess(PyObject* module, PyObject* side) {
  const double x = PyFloat_AsDouble(side);
  return PyFloat_FromDouble(x * x - 0.010000000000000002);
}

static PyMethodDef methods[] = {{"excess", excess, METH_O}, {NULL}};
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "shape", NULL, -1, methods};

PyMODINIT_FUNC PyInit_shape(void) {
  return PyModule_Create(&definition);
}
