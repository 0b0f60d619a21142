/* The input chooses one of some true checkpoints and edits it, under a true checksum; a search is
 * then restored from it. Each edit is four bytes: a section, a kind of edit, a place and a value.
 */
#include "core/transcript.h"
#include "tests/fuzz/host.h"

const char *const fuzz_seeds[] = {"a", "b", "c",         "d",         "e",
                                  "f", "g", "a\5\1\1\1", "c\7\4\2\3", NULL};

/* Each is an algorithm, and perhaps an option and its value. Each stops within a batch. */
static const char *const searches[][3] = {{"pso", "controller", "ddqn"},
                                          {"cso-ma", "repeats", "2"},
                                          {"cmaes", "polish", "yes"},
                                          {"lshade", "target", "-1"},
                                          {"aco"},
                                          {"anneal"},
                                          {"auto"}};
enum { SEARCHES = sizeof searches / sizeof *searches, MOST_SECTIONS = 256, LONGEST = 1 << 16 };
enum { SET_BYTE, CUT, EXTEND, DROP, REPEAT, ADD_TO_JOURNAL, KINDS_OF_EDIT };

static double bowl(const double *x, size_t dimension, void *context)
{
    (void)dimension, (void)context;
    return x[0] * x[0] + x[1] * x[1];
}

static mo_problem *the_problem(void)
{
    static mo_problem *problem;
    const double lower[] = {-1, -2}, upper[] = {3, 4};
    mo_function function = {
        .size = sizeof function, .call = bowl, .dimension = 2, .lower = lower, .upper = upper};
    REQUIRE(problem || mo_problem_from_function(&function, &problem, NULL) == MO_OK);
    return problem;
}

static const mo_transcript *true_checkpoint(size_t which)
{
    static mo_transcript transcripts[SEARCHES];
    mo_transcript *transcript = &transcripts[which];
    if (transcript->mapped)
        return transcript;
    const char *const *search = searches[which];
    char path[64];
    snprintf(path, sizeof path, "fuzz-%ld.checkpoint", (long)getpid());
    mo_solver *solver = NULL;
    REQUIRE(mo_solver_create(the_problem(), search[0], 1, &solver, NULL) == MO_OK);
    REQUIRE(!search[1] || mo_solver_set_option(solver, search[1], search[2], NULL) == MO_OK);
    REQUIRE(mo_solver_set_option(solver, "evals", "331", NULL) == MO_OK &&
            mo_solver_add_start(solver, (const double[]){1, 1}, NULL) == MO_OK &&
            mo_solver_run(solver, NULL) == MO_OK &&
            mo_solver_save(solver, path, NULL, 0, NULL) == MO_OK);
    mo_solver_destroy(solver);
    mo_transcript_open(transcript, path);
    REQUIRE(transcript->status == MO_OK && transcript->count <= MOST_SECTIONS && !unlink(path));
    return transcript;
}

static void put_section(FILE *file, const char *name, const uint8_t *bytes, uint64_t size)
{
    fwrite(name, strlen(name) + 1, 1, file);
    fwrite(&size, sizeof size, 1, file);
    fwrite(bytes, 1, size, file);
}

/* The first section is left alone, as it can name a library to load. */
static void put_edited(FILE *file, const mo_transcript *whole, size_t index, const uint8_t *edits,
                       size_t edit_count)
{
    const mo_section *section = &whole->sections[index];
    static uint8_t bytes[LONGEST];
    size_t size = section->size, copies = 1;
    REQUIRE(size <= LONGEST);
    memcpy(bytes, section->bytes, size);
    for (const uint8_t *edit = edits; index > 0 && edit < edits + 4 * edit_count; edit += 4) {
        int kind = edit[0] % whole->count == index ? edit[1] % KINDS_OF_EDIT : KINDS_OF_EDIT;
        if (kind == SET_BYTE && size > 0)
            bytes[edit[2] % size] = edit[3];
        else if (kind == CUT)
            size -= edit[2] % (size + 1);
        else if (kind == EXTEND)
            for (int more = edit[2]; more > 0 && size < LONGEST; more--)
                bytes[size++] = edit[3];
        else if (kind == DROP || kind == REPEAT)
            copies = kind == DROP ? 0 : 2;
        else if (kind == ADD_TO_JOURNAL)
            put_section(file, "finished evaluations", bytes, edit[2] % (size + 1));
    }
    /* An algorithm's state is checked for its size. The checksum alone vouches for its values. */
    bool is_trusted = section > mo_transcript_find(whole, "seconds") && size == section->size;
    while (copies-- > 0)
        put_section(file, section->name, is_trusted ? section->bytes : bytes, size);
}

static memory_file edited(const mo_transcript *whole, const uint8_t *edits, size_t edit_count)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    REQUIRE(file);
    fwrite(whole->mapped, 1, (size_t)(whole->sections[0].name - (const char *)whole->mapped), file);
    for (size_t i = 0; i < whole->count; i++)
        put_edited(file, whole, i, edits, edit_count);
    fflush(file);
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA2_CTX hash;
    SHA256Init(&hash);
    SHA256Update(&hash, (const uint8_t *)bytes, size);
    SHA256Final(digest, &hash);
    fwrite(digest, sizeof digest, 1, file);
    REQUIRE(fclose(file) == 0);
    memory_file result = memory_file_of(bytes, size);
    free(bytes);
    return result;
}

static mo_status restore(const char *path, mo_error *error)
{
    mo_checkpoint *checkpoint = NULL;
    mo_solver *solver = NULL;
    mo_status status = mo_checkpoint_open(path, &checkpoint, error);
    if (status == MO_OK)
        status = mo_solver_resume(the_problem(), checkpoint, &solver, error);
    /* A large population is sound, but slow to make. */
    if (status == MO_OK && !(mo_settings_number(mo_solver_settings(solver), "population") > 1e4))
        status = mo_solver_start(solver, error);
    mo_solver_destroy(solver);
    mo_checkpoint_close(checkpoint);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    memory_file file = edited(true_checkpoint(data[0] % SEARCHES), data + 1, (size - 1) / 4);
    mo_error error;
    mo_status status = restore(file.path, &error);
    REQUIRE(status == MO_OK || (error.message[0] && size > 4));
    close(file.descriptor);
    return 0;
}
