#include "campaign/logs/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/lines.h"
#include "core/base/output.h"

#define LISTING ".metaopt-export"

/* Beside the process's one output folder: holds the new one, and at the end the old. Or empty. */
static char scratch[PATH_MAX];

static mo_status cannot_write(const char *path, mo_status status, mo_error *error)
{
    return MO_FAIL(error, status, "cannot write the folder '%s': %s", path, strerror(errno));
}

/* A path that is too long comes out empty, and so names nothing. */
static const char *joined(char path[PATH_MAX], const char *folder, const char *name)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        *path = '\0';
    return path;
}

/* Without allocating, since it also tidies up when memory has run out. */
static void remove_tree(int parent, const char *name) // NOLINT(misc-no-recursion): four levels
{
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[2048];
    for (ssize_t size = 0;
         folder >= 0 && (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (const char *next = entries; next < entries + size;) {
            const struct dirent64 *entry = (const void *)next;
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_tree(folder, entry->d_name);
            next += entry->d_reclen;
        }
    }
    unlinkat(parent, name, folder >= 0 ? AT_REMOVEDIR : 0);
    if (folder >= 0)
        close(folder);
}

static void remove_scratch(void)
{
    if (*scratch)
        remove_tree(AT_FDCWD, scratch);
    *scratch = '\0';
}

/* Adds the names to an object, as its keys. */
static mo_status read_listing(const char *folder, json_t *names, mo_error *error)
{
    char path[PATH_MAX];
    struct stat found;
    if (lstat(joined(path, folder, LISTING), &found) != 0 || !S_ISREG(found.st_mode))
        return MO_OK;
    mo_lines lines = {.file = fopen(path, "re"), .name = path};
    if (!lines.file)
        return cannot_write(folder, MO_ERROR_INPUT, error);
    mo_status status = MO_OK;
    while ((status = mo_lines_next(&lines, error)) == MO_OK && lines.text)
        json_object_set_new(names, lines.text, json_true());
    mo_lines_release(&lines);
    fclose(lines.file);
    return status;
}

static mo_status require_replaceable(char *path, mo_error *error)
{
    struct stat found, current;
    if (lstat(path, &found) != 0)
        return errno == ENOENT ? MO_OK : cannot_write(path, MO_ERROR_INPUT, error);
    if (!S_ISDIR(found.st_mode))
        return MO_FAIL(error, MO_ERROR_INPUT, "'%s' is a file, and these logs need a folder", path);
    if (stat(".", &current) == 0 && current.st_dev == found.st_dev &&
        current.st_ino == found.st_ino)
        return MO_FAIL(error, MO_ERROR_INPUT, "'%s' is the current folder; name a new one", path);
    json_t *ours = json_object();
    FTS *tree = fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    mo_status status =
        tree ? read_listing(path, ours, error) : cannot_write(path, MO_ERROR_INPUT, error);
    const FTSENT *entry = NULL;
    while (status == MO_OK && (entry = fts_read(tree))) {
        const char *name = entry->fts_path + strlen(path);
        name += *name == '/';
        bool is_folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DP;
        errno = entry->fts_errno;
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            status = cannot_write(entry->fts_path, MO_ERROR_INPUT, error);
        else if (is_folder ? entry->fts_level > 0 && json_object_size(ours) == 0
                           : !json_object_get(ours, name))
            status = MO_FAIL(error, MO_ERROR_INPUT,
                             "'%s' holds '%s', which no export wrote; name a new or empty folder",
                             path, name);
    }
    /* What the walk did not reach may be the user's. */
    if (status == MO_OK && errno != 0)
        status = cannot_write(path, MO_ERROR_INPUT, error);
    if (tree)
        fts_close(tree);
    json_decref(ours);
    return status;
}

mo_status folder_open(output_folder *folder, const char *path, mo_error *error)
{
    *folder = (output_folder){.path = realpath(path, NULL)};
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    if (!folder->path && errno != ENOMEM)
        folder->path = strndup(path, length);
    if (!folder->path)
        return MO_OUT_OF_MEMORY(error);
    mo_status status = require_replaceable(folder->path, error);
    if (status != MO_OK)
        return status;
    const char *slash = strrchr(folder->path, '/');
    char inside[PATH_MAX];
    snprintf(scratch, sizeof scratch, "%.*s.metaopt-XXXXXX",
             slash ? (int)(slash + 1 - folder->path) : 0, folder->path);
    if (!mkdtemp(scratch))
        *scratch = '\0';
    at_quick_exit(remove_scratch);
    if (*scratch && mkdir(joined(inside, scratch, "new"), 0777) == 0)
        folder->listing = fopen(joined(inside, scratch, "new/" LISTING), "we");
    if (!folder->listing)
        return cannot_write(path, MO_ERROR_INPUT, error);
    fputs(LISTING "\n", folder->listing);
    return MO_OK;
}

mo_status folder_add(output_folder *folder, const char *within, const char *name, FILE **file,
                     mo_error *error)
{
    char *path = NULL;
    if (asprintf(&path, "%s/new/%s/%s", scratch, within, name) < 0)
        return MO_OUT_OF_MEMORY(error);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    mo_status status = mo_folder_make(path, error);
    *slash = '/';
    *file = status == MO_OK ? fopen(path, "wxe") : NULL;
    if (status == MO_OK && !*file)
        status = cannot_write(folder->path, MO_ERROR_SYSTEM, error);
    fprintf(folder->listing, "%s/%s\n", within, name);
    free(path);
    return status;
}

mo_status folder_finish_file(const output_folder *folder, FILE **file, mo_status status,
                             mo_error *error)
{
    if (!*file)
        return status;
    int failure = ferror(*file) ? EIO : 0;
    if (fclose(*file) != 0)
        failure = errno;
    *file = NULL;
    errno = failure;
    return status == MO_OK && failure ? cannot_write(folder->path, MO_ERROR_SYSTEM, error) : status;
}

static bool move_into_place(const output_folder *folder)
{
    char fresh[PATH_MAX], old[PATH_MAX];
    int descriptor = open(joined(fresh, scratch, "new"), O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        syncfs(descriptor); /* one wait, not one for each of thousands of files */
        close(descriptor);
    }
    if (rename(fresh, folder->path) == 0 ||
        renameat2(AT_FDCWD, fresh, AT_FDCWD, folder->path, RENAME_EXCHANGE) == 0)
        return true;
    /* Network file systems cannot exchange. */
    if (rename(folder->path, joined(old, scratch, "old")) != 0)
        return false;
    if (rename(fresh, folder->path) == 0)
        return true;
    rename(old, folder->path);
    return false;
}

mo_status folder_close(output_folder *folder, mo_status status, mo_error *error)
{
    status = folder_finish_file(folder, &folder->listing, status, error);
    if (status == MO_OK)
        status = require_replaceable(folder->path, error);
    if (status == MO_OK && !move_into_place(folder))
        status = cannot_write(folder->path, MO_ERROR_SYSTEM, error);
    remove_scratch();
    free(folder->path);
    *folder = (output_folder){0};
    return status;
}
