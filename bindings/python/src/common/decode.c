/* Values as Python objects. */
#include "common/common.h"

PyObject *mcpy_str(mcps_str text)
{
    PyObject *string = PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.size, "surrogatepass");

    if (string || !PyErr_ExceptionMatches(PyExc_UnicodeDecodeError))
        return string;
    /* A message may have been cut short inside a character. */
    PyErr_Clear();
    return PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.size, "replace");
}

PyObject *mcpy_str_or_none(const char *text)
{
    return text ? mcpy_str(mcps_cstr(text)) : Py_NewRef(Py_None);
}

void mcpy_append_take(PyObject **list, PyObject *item)
{
    if (*list && (!item || PyList_Append(*list, item) != 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *number_of(const mcps_value *value)
{
    PyObject *spelling = mcpy_str(mcps_text(value));
    PyObject *number = NULL;

    if (spelling)
        number = mcps_kind_of(value) == MCPS_INTEGER ? PyNumber_Long(spelling)
                                                     : PyFloat_FromString(spelling);
    Py_XDECREF(spelling);
    return number;
}

static PyObject *list_of(const mcps_value *array, const mcpy_input *input)
{
    PyObject *list = PyList_New(0);

    for (size_t i = 0; list && i < mcps_count(array); i++)
        mcpy_append_take(&list, mcpy_object(mcps_at(array, i), input));
    return list;
}

static PyObject *dict_of(const mcps_value *object, const mcpy_input *input)
{
    PyObject *dict = PyDict_New();

    for (size_t i = 0; dict && i < mcps_count(object); i++) {
        PyObject *key = mcpy_object(mcps_key_at(object, i), input);
        PyObject *value = key ? mcpy_object(mcps_at(object, i), input) : NULL;

        if (!value || PyDict_SetItem(dict, key, value) != 0)
            Py_CLEAR(dict);
        Py_XDECREF(key);
        Py_XDECREF(value);
    }
    return dict;
}

PyObject *mcpy_object(const mcps_value *value, const mcpy_input *input)
{
    PyObject *origin = input ? mcpy_origin_of(input, value) : NULL;

    if (origin)
        return Py_NewRef(origin);
    switch (mcps_kind_of(value)) {
    case MCPS_ABSENT:
    case MCPS_NULL:
        return Py_NewRef(Py_None);
    case MCPS_BOOLEAN:
        return PyBool_FromLong(mcps_is_true(value));
    case MCPS_INTEGER:
    case MCPS_REAL:
        return number_of(value);
    case MCPS_ARRAY:
        return list_of(value, input);
    case MCPS_OBJECT:
        return dict_of(value, input);
    default:
        return mcpy_str(mcps_text(value));
    }
}
