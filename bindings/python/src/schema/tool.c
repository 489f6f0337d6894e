/* A tool's hint and fingerprint, and the name filter. */
#include "schema/schema.h"

static PyObject *is_read_only(PyObject *module, PyObject *tool)
{
    mcpy_input input = {0};
    PyObject *result = mcpy_read(&input, tool, 0)
                           ? PyBool_FromLong(mcps_tool_is_read_only(mcps_doc_root(input.doc)))
                           : NULL;

    (void)module;
    mcpy_input_dispose(&input);
    return result;
}

static PyObject *tool_fingerprint(PyObject *module, PyObject *tool)
{
    mcpy_input input = {0};
    PyObject *result = NULL;

    (void)module;
    if (mcpy_read(&input, tool, 0)) {
        PyThreadState *released = mcpy_release_for(input.json.size);
        char hex[MCPS_FINGERPRINT_SIZE];
        mcps_status status = mcps_tool_fingerprint(hex, mcps_doc_root(input.doc), NULL);

        mcpy_resume(released);
        result = status == MCPS_OK ? PyUnicode_FromString(hex)
                                   : mcpy_raise("InputError", status, NULL, NULL);
    }
    mcpy_input_dispose(&input);
    return result;
}

static PyObject *filter_names(PyObject *module, PyObject *request)
{
    mcpy_input input = {0};
    PyObject *kept = mcpy_read(&input, request, MCPY_SHARE) ? PyList_New(0) : NULL;
    const mcps_value *root = mcps_doc_root(input.doc);
    const mcps_value *names = mcps_get(root, "names");

    (void)module;
    for (size_t i = 0; kept && i < mcps_count(names); i++) {
        const mcps_value *name = mcps_at(names, i);

        if (mcps_filter_keeps(mcps_get(root, "include"), mcps_get(root, "exclude"),
                              mcps_text(name)))
            mcpy_append_take(&kept, mcpy_object(name, &input));
    }
    mcpy_input_dispose(&input);
    return kept;
}

PyMethodDef mcpy_tool_methods[] = {
    {"is_read_only", is_read_only, METH_O},
    {"tool_fingerprint", tool_fingerprint, METH_O},
    {"filter_names", filter_names, METH_O},
    {0},
};
