#include "core/transcript.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/base/sizes.h"

#define MAGIC "metaopt checkpoint\n"
#define FAIL(transcript, kind, ...)                                                                \
    ((transcript)->status = MO_FAIL(&(transcript)->error, kind, __VA_ARGS__))

enum { FORMAT = 1, HEADER = sizeof MAGIC + sizeof(uint32_t), MOST_SECTIONS = 100000 };

void *mo_transcript_need(mo_transcript *transcript, void *memory)
{
    if (!memory && transcript->status == MO_OK)
        transcript->status = MO_OUT_OF_MEMORY(&transcript->error);
    return memory;
}

static bool prepare(mo_transcript *transcript, const char *path)
{
    *transcript = (mo_transcript){.path = strdup(path)};
    if (mo_transcript_need(transcript, transcript->path) &&
        __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        FAIL(transcript, MO_ERROR_INPUT, "checkpoints need a little-endian processor");
    return transcript->status == MO_OK;
}

void mo_transcript_put(mo_transcript *transcript, const void *bytes, size_t size)
{
    if (transcript->status != MO_OK || size == 0)
        return;
    SHA256Update(&transcript->hash, bytes, size);
    if (fwrite(bytes, 1, size, transcript->output.file) != size)
        FAIL(transcript, MO_ERROR_SYSTEM, "cannot write '%s': %s", transcript->path,
             strerror(errno));
}

void mo_transcript_create(mo_transcript *transcript, const char *path)
{
    const uint32_t format = FORMAT;
    if (!prepare(transcript, path))
        return;
    transcript->status = mo_output_open(&transcript->output, path, &transcript->error);
    if (transcript->status == MO_OK && !transcript->output.replaces)
        FAIL(transcript, MO_ERROR_INPUT, "'%s' cannot be replaced; name a file of its own", path);
    SHA256Init(&transcript->hash);
    mo_transcript_put(transcript, MAGIC, sizeof MAGIC);
    mo_transcript_put(transcript, &format, sizeof format);
}

void mo_transcript_begin(mo_transcript *transcript, const char *name, size_t size)
{
    uint64_t length = size;
    mo_transcript_put(transcript, name, strlen(name) + 1);
    mo_transcript_put(transcript, &length, sizeof length);
}

void mo_transcript_write(mo_transcript *transcript, const char *name, const void *bytes,
                         size_t size)
{
    mo_transcript_begin(transcript, name, size);
    mo_transcript_put(transcript, bytes, size);
}

static void map_file(mo_transcript *transcript)
{
    struct stat file = {0};
    int descriptor = open(transcript->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const char *fault = descriptor < 0 || fstat(descriptor, &file) != 0 ? strerror(errno) : NULL;
    if (!fault && (!S_ISREG(file.st_mode) || file.st_size == 0))
        fault = S_ISREG(file.st_mode) ? "it is empty" : "it is not a file";
    if (!fault) {
        void *mapped = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        fault = mapped == MAP_FAILED ? strerror(errno) : NULL;
        transcript->mapped = fault ? NULL : mapped;
        transcript->mapped_size = (size_t)file.st_size;
    }
    if (fault)
        FAIL(transcript, MO_ERROR_INPUT, "cannot read the checkpoint '%s': %s", transcript->path,
             fault);
    if (descriptor >= 0)
        close(descriptor);
}

static bool has_its_checksum(const unsigned char *bytes, size_t size)
{
    if (size < HEADER + SHA256_DIGEST_LENGTH)
        return false;
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA2_CTX hash;
    SHA256Init(&hash);
    SHA256Update(&hash, bytes, size - sizeof digest);
    SHA256Final(digest, &hash);
    return memcmp(digest, bytes + size - sizeof digest, sizeof digest) == 0;
}

/* Fills `sections` unless it is NULL. Returns their count, or SIZE_MAX if they overrun. */
static size_t walk(const mo_transcript *transcript, mo_section *sections)
{
    const unsigned char *at = (const unsigned char *)transcript->mapped + HEADER;
    const unsigned char *end = at + (transcript->mapped_size - HEADER - SHA256_DIGEST_LENGTH);
    size_t count = 0;
    for (; at < end; count++) {
        uint64_t size = 0;
        const unsigned char *name_end = memchr(at, 0, (size_t)(end - at));
        if (!name_end || (size_t)(end - name_end) <= sizeof size || count == MOST_SECTIONS)
            return SIZE_MAX;
        memcpy(&size, name_end + 1, sizeof size);
        const unsigned char *bytes = name_end + 1 + sizeof size;
        if (size > (uint64_t)(end - bytes))
            return SIZE_MAX;
        if (sections)
            sections[count] = (mo_section){(const char *)at, bytes, (size_t)size, false};
        at = bytes + size;
    }
    return count;
}

void mo_transcript_open(mo_transcript *transcript, const char *path)
{
    if (prepare(transcript, path))
        map_file(transcript);
    if (!transcript->mapped)
        return;
    const unsigned char *bytes = transcript->mapped;
    size_t size = transcript->mapped_size;
    if (memcmp(bytes, MAGIC, mo_smaller(size, sizeof MAGIC)) != 0) {
        FAIL(transcript, MO_ERROR_INPUT,
             "'%s' is not a checkpoint; give the file that --checkpoint wrote", path);
        return;
    }
    uint32_t format = 0;
    if (has_its_checksum(bytes, size))
        memcpy(&format, bytes + sizeof MAGIC, sizeof format);
    size_t count = format == FORMAT ? walk(transcript, NULL) : SIZE_MAX;
    if (format > FORMAT)
        FAIL(transcript, MO_ERROR_INPUT,
             "'%s' has checkpoint format %u, and this metaopt reads up to %d; use a newer one",
             path, format, FORMAT);
    else if (count == SIZE_MAX)
        FAIL(transcript, MO_ERROR_INPUT,
             "the checkpoint '%s' is truncated or corrupt: its checksum is wrong; use another copy",
             path);
    else
        transcript->sections =
            mo_transcript_need(transcript, calloc(count + 1, sizeof(mo_section)));
    if (transcript->sections)
        transcript->count = walk(transcript, transcript->sections);
}

void mo_transcript_rewind(mo_transcript *transcript)
{
    for (size_t i = 0; i < transcript->count; i++)
        transcript->sections[i].taken = false;
    transcript->status = MO_OK;
}

mo_section *mo_transcript_find(const mo_transcript *transcript, const char *name)
{
    for (size_t i = 0; i < transcript->count; i++)
        if (!transcript->sections[i].taken && strcmp(transcript->sections[i].name, name) == 0)
            return &transcript->sections[i];
    return NULL;
}

void mo_transcript_reject(mo_transcript *transcript, const char *name)
{
    if (transcript->status == MO_OK)
        FAIL(transcript, MO_ERROR_INPUT, "the checkpoint '%s' lacks a sound section '%s'",
             transcript->path, name);
}

const mo_section *mo_transcript_take(mo_transcript *transcript, const char *name, size_t unit)
{
    mo_section *section = mo_transcript_find(transcript, name);
    if (section && section->size % unit == 0)
        section->taken = true;
    else
        mo_transcript_reject(transcript, name);
    return transcript->status == MO_OK ? section : NULL;
}

const unsigned char *mo_transcript_take_exactly(mo_transcript *transcript, const char *name,
                                                size_t size)
{
    const mo_section *section = mo_transcript_take(transcript, name, 1);
    if (section && section->size == size)
        return section->bytes;
    mo_transcript_reject(transcript, name);
    return NULL;
}

void mo_transcribe(mo_transcript *transcript, const char *name, void *memory, size_t size)
{
    if (!mo_transcript_is_read(transcript)) {
        mo_transcript_write(transcript, name, memory, size);
        return;
    }
    const unsigned char *bytes = mo_transcript_take_exactly(transcript, name, size);
    if (bytes && size > 0)
        memcpy(memory, bytes, size);
}

mo_status mo_transcript_check(const mo_transcript *transcript, mo_error *error)
{
    if (transcript->status != MO_OK && error)
        *error = transcript->error;
    return transcript->status;
}

mo_status mo_transcript_close(mo_transcript *transcript, mo_error *error)
{
    if (transcript->output.file && transcript->status == MO_OK) {
        unsigned char digest[SHA256_DIGEST_LENGTH];
        SHA256Final(digest, &transcript->hash);
        fwrite(digest, 1, sizeof digest, transcript->output.file);
        transcript->status = mo_output_commit(&transcript->output, &transcript->error);
    }
    mo_output_discard(&transcript->output);
    if (transcript->mapped)
        munmap(transcript->mapped, transcript->mapped_size);
    free(transcript->sections);
    free(transcript->path);
    mo_status status = mo_transcript_check(transcript, error);
    *transcript = (mo_transcript){0};
    return status;
}
