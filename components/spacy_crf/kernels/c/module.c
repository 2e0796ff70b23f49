/* The Python module: the kernels, compiled once for each instruction set.
 * A kernel trusts its caller with the types and shapes of the arrays, and with their indices. */

#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef int64_t count;

/* An array of one to three dimensions, in C order. */
typedef struct {
    union { void *data; float *f32; double *f64; int64_t *i64; };
    count shape[3], item_bytes;
} Array;

/* Gives -1 if it runs out of memory. */
typedef int Kernel(const Array *arrays);

/* ../__init__.py has the same order, and the same INTERFACE. */
#define KERNELS \
    {AT_LEVEL(product), AT_LEVEL(recur), AT_LEVEL(char_maxima), AT_LEVEL(standardize), \
     AT_LEVEL(means), AT_LEVEL(recall), AT_LEVEL(best_paths), AT_LEVEL(sweep), number, \
     cut_subwords, AT_LEVEL(pool_subwords)}
enum { INTERFACE = 3, N_KERNELS = 11, MOST_ARRAYS = 16 };

#define JOIN_(a, b) a##_##b
#define JOIN(a, b) JOIN_(a, b)
#define AT_LEVEL(name) JOIN(name, LEVEL)

#include "numbering.h"
#include "subwords.h"

#define LEVEL portable
#define TARGET
#define VECTOR_BYTES 16
#ifdef __aarch64__
#define TILE_VECTORS 4
#else
#define TILE_VECTORS 2
#endif
#include "level.h"

#ifdef __x86_64__
#define LEVEL avx2
#define TARGET __attribute__((target("avx2,fma")))
#define VECTOR_BYTES 32
#define TILE_VECTORS 2
#include "level.h"

#define LEVEL avx512
#ifdef __clang__
#define TARGET __attribute__((target("avx512f,avx2,fma"), min_vector_width(512)))
#else
#define TARGET __attribute__((target("avx512f,avx2,fma,prefer-vector-width=512")))
#endif
#define VECTOR_BYTES 64
#define TILE_VECTORS 4
#include "level.h"

static Kernel *const *const levels[] = {kernels_portable, kernels_avx2, kernels_avx512};

static int best_level(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 0;
    return __builtin_cpu_supports("avx512f") ? 2 : 1;
}
#else
static Kernel *const *const levels[] = {kernels_portable};

static int best_level(void) { return 0; }
#endif

/* run(level, kernel, *arrays). Other threads go on meanwhile. */
static PyObject *run(PyObject *module, PyObject *const *arguments, Py_ssize_t n_arguments) {
    if (n_arguments < 2 || n_arguments > 2 + MOST_ARRAYS)
        return PyErr_Format(PyExc_TypeError, "wrong number of arguments");
    long level = PyLong_AsLong(arguments[0]), kernel = PyLong_AsLong(arguments[1]);
    if (level < 0 || level > best_level() || kernel < 0 || kernel >= N_KERNELS)
        return PyErr_Format(PyExc_ValueError, "no such kernel on this processor");

    Py_buffer views[MOST_ARRAYS];
    Array arrays[MOST_ARRAYS];
    int held = 0, status = -1;
    for (; held < n_arguments - 2; held++) {
        Py_buffer *view = &views[held];
        if (PyObject_GetBuffer(arguments[2 + held], view, PyBUF_C_CONTIGUOUS)) goto release;
        arrays[held].data = view->buf;
        arrays[held].item_bytes = view->itemsize;
        for (int axis = 0; axis < 3; axis++)
            arrays[held].shape[axis] = axis < view->ndim ? view->shape[axis] : 1;
    }
    Py_BEGIN_ALLOW_THREADS
    status = levels[level][kernel](arrays);
    Py_END_ALLOW_THREADS
    if (status) PyErr_NoMemory();
release:
    while (held) PyBuffer_Release(&views[--held]);
    return status ? NULL : Py_BuildValue("");
}

static PyMethodDef functions[] = {{"run", (PyCFunction)run, METH_FASTCALL, NULL}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_compiled", NULL, -1, functions};

PyMODINIT_FUNC PyInit__compiled(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddIntConstant(module, "BEST_LEVEL", best_level())
                   || PyModule_AddIntConstant(module, "INTERFACE", INTERFACE)))
        Py_CLEAR(module);
    return module;
}
