/* The libraries' failures as exceptions. The classes are looked up when needed, so that the modules
 * hold no state. */
#include "common/common.h"

static PyObject *raise_new(const char *class_name, const char *message, const char *hint,
                           mcps_position position, PyObject *path)
{
    PyObject *errors = path ? PyImport_ImportModule("mcpschema._errors") : NULL;
    PyObject *error = NULL;

    if (errors)
        error = PyObject_CallMethod(errors, "native_error", "sNznnO", class_name,
                                    mcpy_str(mcps_cstr(message)), hint, (Py_ssize_t)position.line,
                                    (Py_ssize_t)position.column, path);
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(errors);
    Py_XDECREF(path);
    return NULL;
}

PyObject *mcpy_raise_at(const char *class_name, const char *message, const char *hint,
                        PyObject *path)
{
    return raise_new(class_name, message, hint, (mcps_position){0, 0}, path);
}

PyObject *mcpy_raise(const char *class_name, mcps_status status, const mcps_error *error,
                     const mcpy_input *input)
{
    /* Our sinks fail for no other reason. */
    if (status == MCPS_ERR_NOMEM || status == MCPS_ERR_WRITE)
        return PyErr_NoMemory();
    if (status == MCPS_ERR_LIMIT)
        class_name = "LimitError";
    if (!error)
        return mcpy_raise_at(class_name, mcps_status_text(status), NULL, Py_NewRef(Py_None));
    if (input)
        return mcpy_raise_at(class_name, error->message, error->hint,
                             mcpy_path_to(input, error->offset));
    return raise_new(class_name, error->message, error->hint, error->position, Py_NewRef(Py_None));
}
