/* A campaign file's sections, and each value in it as every kind of list, as an amount and as
 * a shard. */
#include <math.h>

#include "campaign/file/syntax.h"
#include "campaign/shard.h"
#include "core/base/json.h"
#include "tests/fuzz/fuzz.h"

const char *const fuzz_seeds[] = {
    "Title\n[campaign]\nevals = 1e4 * dim^2 - 3 ; why\n[problem bbob:1..3, \"a,\"\"b\"] # so\n"
    "x = 0..1 step 0.5, f(1,2),,\ny = 1,5\nz = 3/10\n",
    NULL};

static void try_shard(const char *text)
{
    uint32_t shard = 0, shards = 0;
    mo_error error;
    mo_status status = shard_read(text, &shard, &shards, &error);
    require_explained(status, &error);
    if (status != MO_OK)
        return;
    char *end = NULL;
    unsigned long long part = strtoull(text, &end, 10);
    REQUIRE(*end == '/' && strtoull(end + 1, &end, 10) == shards && *end == '\0');
    REQUIRE(shard < shards && part == (shard == 0 && part > 0 ? shards : shard));
}

static void try_value(const char *text)
{
    try_shard(text);
    mo_error error;
    for (list_kind kind = LIST_OF_TEXTS; kind <= LIST_OF_ONE; kind++) {
        json_t *items = NULL;
        mo_status status = list_split(text, kind, &items, &error);
        require_explained(status, &error);
        size_t count = json_array_size(items);
        REQUIRE(status != MO_OK ||
                (count >= 1 && count <= (kind == LIST_OF_ONE ? 1 : LIST_MOST_ITEMS)));
        json_decref(items);
        if (count > 1000)
            break; /* a long range is slow, and the same in every kind */
    }
    amount read, again;
    mo_status status = amount_read(text, NULL, NULL, &read, &error);
    require_explained(status, &error);
    if (status == MO_OK)
        REQUIRE(amount_read(read.text, NULL, NULL, &again, &error) == MO_OK &&
                again.value == read.value && strcmp(again.text, read.text) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "r");
    if (!file)
        return 0;
    json_t *sections = NULL, *entry = NULL;
    char *text = NULL;
    const char *key = NULL;
    mo_error error;
    require_explained(ini_read(file, "input", NULL, &sections, &text, &error), &error);
    for (size_t i = 0; i < json_array_size(sections); i++) {
        try_value(mo_json_member_text(json_array_get(sections, i), "names"));
        json_object_foreach (json_object_get(json_array_get(sections, i), "keys"), key, entry)
            try_value(mo_json_member_text(entry, "text"));
    }
    json_decref(sections);
    free(text);
    fclose(file);
    return 0;
}
