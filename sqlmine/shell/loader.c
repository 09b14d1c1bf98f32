/* A DuckDB extension that starts Python and hands it the C API. It needs no headers of either: both ABIs are stable.
   The compiler is given LIBPYTHON and PYTHON, two paths, and BOOTSTRAP, code that imports sqlmine.shell.extension. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <wchar.h>

struct extension_access {
    void (*set_error)(void *info, const char *message);
    void **(*get_database)(void *info);
    const void *(*get_api)(void *info, const char *version);
};

#define PYTHON_FUNCTION(result, name, ...) ((result(*)(__VA_ARGS__))dlsym(python, #name))

static void start_python(void *python) {
    /* Python finds its virtual environment from this name. */
    wchar_t *name = PYTHON_FUNCTION(wchar_t *, Py_DecodeLocale, const char *, size_t *)(PYTHON, NULL);
    PYTHON_FUNCTION(void, Py_SetProgramName, wchar_t *)(name);
    /* 0 leaves the shell's signal handlers alone. */
    PYTHON_FUNCTION(void, Py_InitializeEx, int)(0);
    /* Let go of the GIL, since any of DuckDB's threads may call a UDF. */
    PYTHON_FUNCTION(void *, PyEval_SaveThread, void)();
}

bool sqlmine_init_c_api(void *info, struct extension_access *access) {
    const void *api = access->get_api(info, API_VERSION);
    if (!api) return false;
    /* Global, because NumPy's and Arrow's modules take Python's symbols from the process. */
    void *python = dlopen(LIBPYTHON, RTLD_NOW | RTLD_GLOBAL);
    if (!python) {
        access->set_error(info, dlerror());
        return false;
    }
    if (!PYTHON_FUNCTION(int, Py_IsInitialized, void)()) start_python(python);

    char code[sizeof BOOTSTRAP + 80];
    snprintf(code, sizeof code, "%s\nextension.load(%zu, %zu)", BOOTSTRAP, (size_t)api, (size_t)*access->get_database(info));
    int gil = PYTHON_FUNCTION(int, PyGILState_Ensure, void)();
    bool failed = PYTHON_FUNCTION(int, PyRun_SimpleString, const char *)(code);
    PYTHON_FUNCTION(void, PyGILState_Release, int)(gil);
    if (failed) access->set_error(info, "Python could not register sqlmine's functions. Its error is above.");
    return !failed;
}
