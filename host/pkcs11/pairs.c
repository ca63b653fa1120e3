#include "pairs.h"

#include <string.h>
#include <sys/random.h>

#include "keys.h"
#include "login.h"
#include "mechanisms.h"
#include "request.h"
#include "settings.h"

#define HASH_BYTES 32
#define RANDOM_LABEL_BYTES 8

/* The token needs a label that no other key has, so a key with none is called "key-" and random digits. */
static CK_RV set_names(struct key *key, struct bytes label, struct bytes id)
{
    char invented[sizeof "key-" - 1 + 2 * RANDOM_LABEL_BYTES] = "key-";
    if (!label.length) {
        uint8_t random[RANDOM_LABEL_BYTES];
        if (getentropy(random, sizeof random) != 0)
            return fail(CKR_FUNCTION_FAILED, "The system has no random bytes");
        text_write_hex(invented + strlen("key-"), random, sizeof random);
        label = (struct bytes){(const uint8_t *)invented, sizeof invented};
    }
    return keys_set_names(key, label, id);
}

/* Stores the key, imported if there is a seed, and makes its objects. */
static CK_RV store(struct key *key, struct bytes seed)
{
    key->generated = !seed.length;
    login_request_begin(key->generated ? "keygen" : "import");
    request_word("set", key->set->name);
    request_bytes("label", key->label, key->label_length);
    if (key->id_length) /* Else the token derives one, by which clients can match the two halves. */
        request_bytes("id", key->id, key->id_length);
    if (seed.length)
        request_bytes("seed", seed.data, seed.length);
    struct text reply;
    CK_RV rv = login_request_send(&reply);
    if (rv != CKR_OK)
        return rv;

    uint8_t public_key[MAX_PUBLIC_BYTES];
    if (!text_number(text_field(reply, "key"), INT32_MAX, &key->number) ||
        !text_bytes_up_to(text_field(reply, "id"), key->id, sizeof key->id, &key->id_length) ||
        !text_bytes(text_field(reply, "pk"), public_key, key->set->public_bytes))
        return request_bad_reply();
    rv = keys_note(key);
    if (rv == CKR_OK)
        rv = object_put_public_key(keys_half(key->number, STORED_PUBLIC), public_key);
    if (rv == CKR_OK)
        rv = object_put_public_key(keys_half(key->number, STORED_PRIVATE), public_key);
    return rv;
}

/* The halves of a pair share their label and ID. Either template may give them. */
static CK_RV shared_name(const struct object *a, const struct object *b, CK_ATTRIBUTE_TYPE type,
                         struct bytes *name)
{
    struct bytes first = object_get(a, type), second = object_get(b, type);
    *name = first.length ? first : second;
    if (second.length && !bytes_equal(*name, second))
        return fail(CKR_TEMPLATE_INCONSISTENT, "The halves of a pair must have the same label and ID");
    return CKR_OK;
}

static CK_RV make_draft(struct template template, enum kind half, const struct set *set,
                        struct object **draft)
{
    CK_RV rv = template_refuse_material(template);
    return rv == CKR_OK ? template_make(template, half, set, draft) : rv;
}

/* Checks the templates by making objects from them, and keeps only the names. */
static CK_RV read_templates(struct template public_template, struct template private_template,
                            struct key *key)
{
    struct object *public_draft = NULL, *private_draft = NULL;
    struct bytes label, id;
    CK_RV rv = make_draft(public_template, STORED_PUBLIC, key->set, &public_draft);
    if (rv == CKR_OK)
        rv = make_draft(private_template, STORED_PRIVATE, key->set, &private_draft);
    if (rv == CKR_OK)
        rv = shared_name(public_draft, private_draft, CKA_LABEL, &label);
    if (rv == CKR_OK)
        rv = shared_name(public_draft, private_draft, CKA_ID, &id);
    if (rv == CKR_OK)
        rv = set_names(key, label, id);
    object_free(public_draft);
    object_free(private_draft);
    return rv;
}

CK_RV pair_generate(const struct session *session, const CK_MECHANISM *mechanism,
                    struct template public_template, struct template private_template,
                    CK_OBJECT_HANDLE *public_handle, CK_OBJECT_HANDLE *private_handle)
{
    if (!public_handle || !private_handle)
        return CKR_ARGUMENTS_BAD;
    struct key key = {0};
    CK_KEY_TYPE key_type;
    CK_RV rv = mechanism_check(mechanism, CKF_GENERATE_KEY_PAIR, &key_type);
    if (rv == CKR_OK)
        rv = template_check(public_template);
    if (rv == CKR_OK)
        rv = template_check(private_template);
    if (rv == CKR_OK)
        rv = template_set(public_template, key_type, &key.set);
    if (rv == CKR_OK)
        rv = read_templates(public_template, private_template, &key);
    if (rv == CKR_OK)
        rv = session_may_write(session);
    if (rv == CKR_OK)
        rv = store(&key, (struct bytes){0});
    if (rv == CKR_OK) {
        *public_handle = keys_half(key.number, STORED_PUBLIC)->handle;
        *private_handle = keys_half(key.number, STORED_PRIVATE)->handle;
    }
    return rv;
}

/* An expanded key holds the public key (FIPS 203, algorithm 16) or its hash (FIPS 204, algorithm 24). */
static bool belongs_to(const uint8_t *expanded, const struct object *key)
{
    struct bytes public_key = {object_public_key(key), key->set->public_bytes};
    if (key->set->key_type == CKK_ML_KEM) {
        const uint8_t *end = expanded + key->set->expanded_bytes - 2 * HASH_BYTES;
        return bytes_equal(public_key, (struct bytes){end - public_key.length, public_key.length});
    }
    uint8_t tr[DIGEST_BYTES];
    shake_digest(public_key.data, public_key.length, tr);
    return bytes_equal((struct bytes){tr, sizeof tr}, (struct bytes){expanded + 2 * HASH_BYTES, sizeof tr});
}

/* Whether the key that the token made from the seed is the one that the rest of the template describes. */
static bool agrees(const struct object *draft, const struct object *key)
{
    struct bytes expanded = object_get(draft, CKA_VALUE), info = object_get(draft, CKA_PUBLIC_KEY_INFO);
    return (!expanded.length || belongs_to(expanded.data, key)) &&
           (!info.length || bytes_equal(info, object_get(key, CKA_PUBLIC_KEY_INFO)));
}

static CK_RV import(const struct session *session, const struct object *draft, CK_OBJECT_HANDLE *handle)
{
    struct key key = {.set = draft->set};
    struct bytes seed = object_get(draft, CKA_SEED), expanded = object_get(draft, CKA_VALUE);
    if (!seed.length)
        return fail(CKR_TEMPLATE_INCOMPLETE, "The token stores seeds, so a private key needs CKA_SEED");
    if (seed.length != key.set->seed_bytes || (expanded.length && expanded.length != key.set->expanded_bytes))
        return fail(CKR_ATTRIBUTE_VALUE_INVALID, "CKA_SEED or CKA_VALUE has a wrong length for %s",
                    key.set->name);
    CK_RV rv = set_names(&key, object_get(draft, CKA_LABEL), object_get(draft, CKA_ID));
    if (rv == CKR_OK)
        rv = session_may_write(session);
    if (rv == CKR_OK)
        rv = store(&key, seed);
    if (rv != CKR_OK)
        return rv;

    const struct object *stored = keys_half(key.number, STORED_PRIVATE);
    if (agrees(draft, stored)) {
        *handle = stored->handle;
        return CKR_OK;
    }
    rv = keys_delete(key.number);
    bool gone = rv == CKR_OK || rv == CKR_OBJECT_HANDLE_INVALID; /* Another program may have been faster. */
    return gone ? fail(CKR_ATTRIBUTE_VALUE_INVALID, "CKA_SEED is not the seed of this key") : rv;
}

CK_RV pair_import(const struct session *session, struct template template, const struct set *set,
                  CK_OBJECT_HANDLE *handle)
{
    struct object *draft;
    CK_RV rv = template_make(template, STORED_PRIVATE, set, &draft);
    if (rv == CKR_OK)
        rv = import(session, draft, handle);
    object_free(draft);
    return rv;
}
