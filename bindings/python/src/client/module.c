#include "client/client.h"

static PyObject *encode(PyObject *module, PyObject *object)
{
    mcpy_input input = {0};
    PyObject *json = mcpy_encode(&input, object, 0)
                         ? PyBytes_FromStringAndSize(input.json.data, (Py_ssize_t)input.json.size)
                         : NULL;

    (void)module;
    mcpy_input_dispose(&input);
    return json;
}

static PyMethodDef methods[] = {{"encode", encode, METH_O}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "mcpschema._client", .m_methods = methods};

PyMODINIT_FUNC PyInit__client(void);

PyMODINIT_FUNC PyInit__client(void)
{
    PyObject *module = PyModule_Create(&definition);

    if (module && (PyModule_AddFunctions(module, mcpy_runtime_methods) != 0 ||
                   PyModule_AddFunctions(module, mcpy_request_methods) != 0 ||
                   PyModule_AddFunctions(module, mcpy_callback_methods) != 0))
        Py_CLEAR(module);
    return module;
}
