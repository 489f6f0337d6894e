/* What a client does to the entries of its config. */
#include "schema/schema.h"

typedef struct environment {
    PyObject *lookup; /* from a name to bytes or None */
    PyObject *latest;
} environment;

static bool look_up(void *user, mcps_str name, mcps_str *value)
{
    environment *env = user;
    char *text;
    Py_ssize_t size;

    Py_CLEAR(env->latest);
    if (!PyErr_Occurred())
        env->latest = PyObject_CallFunction(env->lookup, "N", mcpy_str(name));
    if (!env->latest || env->latest == Py_None ||
        PyBytes_AsStringAndSize(env->latest, &text, &size) != 0)
        return false;
    *value = (mcps_str){text, (size_t)size};
    return true;
}

static PyObject *interpolate(PyObject *module, PyObject *args)
{
    mcpy_input input = {0};
    environment env = {0};
    PyObject *value;
    PyObject *result = NULL;

    (void)module;
    if (PyArg_ParseTuple(args, "OO", &value, &env.lookup) &&
        mcpy_read(&input, value, MCPY_SHARE | MCPY_OPAQUE)) {
        mcps_doc *doc;
        mcps_status status = mcps_interpolate(&doc, input.doc, mcps_doc_root(input.doc),
                                              &(mcps_variables){look_up, &env});

        if (!PyErr_Occurred())
            result = status == MCPS_OK ? mcpy_object(mcps_doc_root(doc), &input)
                                       : mcpy_raise("InputError", status, NULL, NULL);
        mcps_doc_release(doc);
    }
    Py_XDECREF(env.latest);
    mcpy_input_dispose(&input);
    return result;
}

static PyObject *hidden_whitespace(PyObject *module, PyObject *entry)
{
    mcpy_input input = {0};
    PyObject *result = NULL;

    (void)module;
    if (mcpy_read(&input, entry, MCPY_OPAQUE)) {
        mcps_doc *paths;
        mcps_status status = mcps_find_hidden_whitespace(&paths, mcps_doc_root(input.doc), NULL);

        result = status == MCPS_OK ? mcpy_object(mcps_doc_root(paths), NULL)
                                   : mcpy_raise("InputError", status, NULL, NULL);
        mcps_doc_release(paths);
    }
    mcpy_input_dispose(&input);
    return result;
}

static PyObject *entry_fingerprint(PyObject *module, PyObject *entry)
{
    mcpy_input input = {0};
    PyObject *result = NULL;

    (void)module;
    if (mcpy_read(&input, entry, 0)) {
        char hex[MCPS_ENTRY_FINGERPRINT_SIZE];
        mcps_status status = mcps_entry_fingerprint(hex, mcps_doc_root(input.doc), NULL);

        result = status == MCPS_OK ? PyUnicode_FromString(hex)
                                   : mcpy_raise("InputError", status, NULL, NULL);
    }
    mcpy_input_dispose(&input);
    return result;
}

PyMethodDef mcpy_config_methods[] = {
    {"interpolate", interpolate, METH_VARARGS},
    {"hidden_whitespace", hidden_whitespace, METH_O},
    {"entry_fingerprint", entry_fingerprint, METH_O},
    {0},
};
