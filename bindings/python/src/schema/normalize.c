/* One schema in, one schema out. */
#include "schema/schema.h"

#include <mcpschema/fit.h>

static PyObject *run_steps(PyObject *module, PyObject *args)
{
    mcpy_input input = {0};
    PyObject *schema;
    PyObject *result = NULL;
    unsigned steps;
    size_t size;

    (void)module;
    if (PyArg_ParseTuple(args, "OI", &schema, &steps) && mcpy_build(&input, schema, &size)) {
        PyThreadState *released = mcpy_release_for(size);
        mcps_doc *doc;
        mcps_status status = mcps_normalize(&doc, input.doc, mcps_doc_root(input.doc), steps);

        mcpy_resume(released);
        result = status == MCPS_OK ? mcpy_object(mcps_doc_root(doc), &input)
                                   : mcpy_raise("RewriteError", status, NULL, NULL);
        mcps_doc_release(doc);
    }
    mcpy_input_dispose(&input);
    return result;
}

static PyObject *fit_schema(PyObject *module, PyObject *args)
{
    mcpy_input input = {0};
    PyObject *schema;
    PyObject *result = NULL;
    const char *target;
    int max_loss;

    (void)module;
    if (PyArg_ParseTuple(args, "Osi", &schema, &target, &max_loss) &&
        mcpy_read(&input, schema, MCPY_SHARE)) {
        /* Inlining references can make long work of a small schema. */
        PyThreadState *released = PyEval_SaveThread();
        mcps_doc *doc;
        mcps_error error;
        mcps_status status = mcps_fit_schema(&doc, input.doc, mcps_doc_root(input.doc), target,
                                             (mcps_loss)max_loss, &error);

        mcpy_resume(released);
        result = status == MCPS_OK ? mcpy_object(mcps_doc_root(doc), &input)
                                   : mcpy_raise("RewriteError", status, &error, NULL);
        mcps_doc_release(doc);
    }
    mcpy_input_dispose(&input);
    return result;
}

PyMethodDef mcpy_normalize_methods[] = {
    {"run_steps", run_steps, METH_VARARGS},
    {"fit_schema", fit_schema, METH_VARARGS},
    {0},
};
