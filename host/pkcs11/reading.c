#include "reading.h"

#include <stdlib.h>
#include <string.h>

#include "handles.h"
#include "keys.h"
#include "slot.h"

static bool is_sensitive(const struct object *object, CK_ATTRIBUTE_TYPE type)
{
    return (type == CKA_VALUE || type == CKA_SEED) && object->kind & (STORED_PRIVATE | SESSION_SECRET) &&
           (object_flag(object, CKA_SENSITIVE) || !object_flag(object, CKA_EXTRACTABLE));
}

static bool is_public_key(CK_ATTRIBUTE_TYPE type)
{
    return type == CKA_VALUE || type == CKA_PUBLIC_KEY_INFO;
}

/* A search goes through here too, so that it cannot be used to guess a sensitive value. */
static CK_RV reveal(struct object *object, CK_ATTRIBUTE_TYPE type, struct bytes *value)
{
    const struct rule *rule = rule_find(type);
    if (!rule || !(rule->owners & object->kind))
        return CKR_ATTRIBUTE_TYPE_INVALID;
    if (is_sensitive(object, type))
        return CKR_ATTRIBUTE_SENSITIVE;
    CK_RV rv = is_public_key(type) ? keys_fetch_public(object) : CKR_OK;
    *value = object_get(object, type);
    return rv;
}

/* These concern one attribute, and do not stop the others from being read. */
static bool is_partial(CK_RV rv)
{
    return rv == CKR_ATTRIBUTE_TYPE_INVALID || rv == CKR_ATTRIBUTE_SENSITIVE || rv == CKR_BUFFER_TOO_SMALL;
}

static CK_RV read_attribute(struct object *object, CK_ATTRIBUTE *attribute)
{
    struct bytes value;
    CK_RV rv = reveal(object, attribute->type, &value);
    if (rv == CKR_OK && attribute->pValue && attribute->ulValueLen < value.length)
        rv = CKR_BUFFER_TOO_SMALL;
    if (rv == CKR_OK && attribute->pValue && value.length)
        memcpy(attribute->pValue, value.data, value.length);
    attribute->ulValueLen = rv == CKR_OK ? value.length : CK_UNAVAILABLE_INFORMATION;
    return rv;
}

CK_RV read_attributes(CK_OBJECT_HANDLE handle, CK_ATTRIBUTE *attributes, CK_ULONG count)
{
    struct object *object = handles_find(handle);
    if (!object)
        return CKR_OBJECT_HANDLE_INVALID;
    if (count && !attributes)
        return CKR_ARGUMENTS_BAD;
    CK_RV result = CKR_OK;
    for (CK_ULONG i = 0; i < count; i++) {
        CK_RV rv = read_attribute(object, &attributes[i]);
        if (is_partial(rv))
            result = rv;
        else if (rv != CKR_OK)
            return rv;
    }
    return result;
}

/* Compares either the attributes that need the public key, or the others. */
static CK_RV compare(struct object *object, struct template template, bool public_key, bool *matches)
{
    for (CK_ULONG i = 0; *matches && i < template.count; i++) {
        const CK_ATTRIBUTE *wanted = &template.attributes[i];
        if (is_public_key(wanted->type) != public_key)
            continue;
        struct bytes value;
        CK_RV rv = reveal(object, wanted->type, &value);
        bool deleted = rv == CKR_OBJECT_HANDLE_INVALID; /* By another program, since the keys were listed. */
        if (rv != CKR_OK && !is_partial(rv) && !deleted)
            return rv;
        *matches = rv == CKR_OK && bytes_equal(value, (struct bytes){wanted->pValue, wanted->ulValueLen});
    }
    return CKR_OK;
}

static CK_RV collect(struct session *session, struct template template)
{
    for (struct object *object = objects; object; object = object->next) {
        /* The public key comes last, since fetching it takes a request. */
        bool matches = handles_visible(object);
        CK_RV rv = compare(object, template, false, &matches);
        if (rv == CKR_OK)
            rv = compare(object, template, true, &matches);
        if (rv != CKR_OK)
            return rv;
        if (matches)
            session->search.found[session->search.count++] = object->handle;
    }
    return CKR_OK;
}

CK_RV search_begin(struct session *session, struct template template)
{
    if (session->search.found)
        return CKR_OPERATION_ACTIVE;
    if (template.count && !template.attributes)
        return CKR_ARGUMENTS_BAD;
    for (CK_ULONG i = 0; i < template.count; i++)
        if (template.attributes[i].ulValueLen && !template.attributes[i].pValue)
            return CKR_ATTRIBUTE_VALUE_INVALID;
    CK_RV rv = slot_update_keys();
    if (rv != CKR_OK)
        return rv;

    size_t room = 1; /* Never 0, for which calloc may give NULL. */
    for (const struct object *object = objects; object; object = object->next)
        room++;
    session->search.count = session->search.returned = 0;
    session->search.found = calloc(room, sizeof(CK_OBJECT_HANDLE));
    rv = session->search.found ? collect(session, template) : CKR_HOST_MEMORY;
    if (rv != CKR_OK)
        session_cancel(session, CKF_FIND_OBJECTS);
    return rv;
}

CK_RV search_next(struct session *session, CK_OBJECT_HANDLE *handles, CK_ULONG room, CK_ULONG *count)
{
    if (!session->search.found)
        return CKR_OPERATION_NOT_INITIALIZED;
    if (!handles || !count)
        return CKR_ARGUMENTS_BAD;
    for (*count = 0; *count < room && session->search.returned < session->search.count; ++*count)
        handles[*count] = session->search.found[session->search.returned++];
    return CKR_OK;
}

CK_RV search_end(struct session *session)
{
    return session->search.found ? session_cancel(session, CKF_FIND_OBJECTS) : CKR_OPERATION_NOT_INITIALIZED;
}
